import {
  atLeast,
  between,
  type Branch,
  degrees,
  either,
  FINE,
  including,
  near,
  oneOf,
  present,
} from "./expectations.js";
import {
  at,
  BSDF,
  constrained,
  counts,
  empty,
  from,
  IMAGE,
  mesh,
  NON_COLOR,
  object,
  REST,
  scaled,
  set,
  surfaced,
  turned,
  withNodes,
} from "./scene-terms.js";

const aimedAtSubject = constrained("TRACK_TO", "Subject");
const cyclesOnCpu: Branch = { "render.engine": "CYCLES", "cycles.device": "CPU" };
const focusedOn = (target: string | null, fStop: number): Branch => ({
  "data.dof": { use_dof: true, focus_object: target, aperture_fstop: fStop },
});

const normalMap = (image: Branch): Branch => from("ShaderNodeNormalMap", { "inputs.Color": from(IMAGE, image) });
const texturedInputs: Branch = {
  "Base Color": from(IMAGE),
  Roughness: from(IMAGE, NON_COLOR),
  Normal: normalMap(NON_COLOR),
};
const tiled: Branch = {
  "inputs.Vector": from("ShaderNodeMapping", {
    inputs: { Scale: set([3, 1, 1]), Vector: from("ShaderNodeTexCoord", {}, "UV") },
  }),
};

const world = (strength: number, source: string, node: Branch): Branch =>
  withNodes({ "first:ShaderNodeBackground.inputs": { Strength: set(strength), Color: from(source, node, "Color") } });
const hdriWorld = (strength: number, image: Branch = {}): Branch =>
  world(strength, "ShaderNodeTexEnvironment", { image: { file_format: oneOf("HDR", "OPEN_EXR"), ...image } });
const lightGrey = near([0.8, 0.8, 0.8], FINE);

/** What the saved file of each of MCP-Universe's 3D design tasks must hold, by `task_id`. Anything more is allowed. */
export const SCENES: Record<string, Branch> = {
  1: {
    objects: {
      Floor: { type: "MESH", ...scaled(5) },
      Pillar: { type: "MESH", ...at(-2, -2, 2), ...scaled(1), ...counts(32), dimensions: near([1, 1, 4], FINE) },
      Ball: {
        type: "MESH",
        ...at(2, 2, 5),
        ...scaled(1),
        ...counts(482, 512),
        ...constrained("TRACK_TO", "ControlTarget"),
      },
      ControlTarget: { type: "EMPTY", empty_display_type: "ARROWS", ...at(0, 0, 3) },
      Camera: { type: "CAMERA", ...at(0, -8, 3) },
    },
    "objects.Camera": either({ "degrees_off:Pillar": between(0, 1) }, constrained("TRACK_TO", "Pillar")),
  },
  2: {
    objects: {
      Star: mesh(REST, scaled(3)),
      PlanetOrbitControl: empty("PLAIN_AXES", at(5, 0, 0), turned(0, 0, 30), scaled(1), { parent: "Star" }),
      Planet: mesh(REST, at(4, 0, 0), scaled(0.5), { parent: "PlanetOrbitControl" }),
      Moon: mesh(REST, at(1, 0, 0), scaled(0.1), { parent: "Planet" }),
      Satellite: mesh(turned(0, 0, 0), scaled(0.05), constrained("COPY_LOCATION", "Moon")),
    },
  },
  3: {
    objects: {
      Title: object("FONT", REST, at(0, 0, 5), {
        data: { body: "Blender MCP", size: 1.5, extrude: 0.1, bevel_depth: 0.02, bevel_resolution: 2 },
      }),
      PathCircle: object("CURVE", REST, scaled(3), { "data.splines.0": { type: "BEZIER", use_cyclic_u: true } }),
      Tracer: mesh(scaled(0.2), {
        "constraints.first:FOLLOW_PATH": {
          target: "PathCircle",
          use_curve_follow: true,
          use_fixed_location: true,
          offset_factor: near(0.25, FINE),
        },
      }),
    },
  },
  4: {
    objects: {
      Subject: mesh(REST, counts(507, 500)),
      KeyLight: object("LIGHT", at(-3, -4, 3), scaled(1), aimedAtSubject, {
        data: { type: "AREA", shape: "RECTANGLE", size: 2, size_y: 1, energy: 150 },
      }),
      FillLight: object("LIGHT", at(3, -2, 2), scaled(1), aimedAtSubject, {
        data: { type: "AREA", shape: "DISK", size: 1.5, energy: 50 },
      }),
      RimLight: object("LIGHT", at(0, 5, 4), scaled(0.5), aimedAtSubject, {
        data: { type: "SPOT", energy: 200, spot_size: degrees(25), spot_blend: near(0.2, FINE) },
      }),
      MainCamera: object("CAMERA", at(0, -6, 2), scaled(1), aimedAtSubject, focusedOn("DOF_Target", 1.8)),
      DOF_Target: empty("SPHERE", REST, at(0, 0, 0.5)),
    },
  },
  5: {
    objects: {
      Foundation: mesh(at(0, 0, 0)),
      TowerBase: mesh(at(0, 0, 4), counts(16), { parent: "Foundation", dimensions: [1.6, 1.6, 4] }),
      MidSection: mesh(at(0, 0, 8), counts(32), { parent: "TowerBase", dimensions: [1.4, 1.4, 3] }),
      Spire: mesh(at(0, 0, 14), counts(64), { parent: "MidSection", dimensions: [0.2, 0.2, 2] }),
      Beacon: empty("CONE", at(0, 0, 16), { parent: "Spire" }),
    },
  },
  6: {
    "objects.RustedCube": mesh(
      REST,
      scaled(5, 5, 0.2),
      surfaced("RustedMetalMat", {
        [`count:${IMAGE}`]: atLeast(3),
        [`first:${BSDF}.inputs`]: { ...texturedInputs, Metallic: set(1) },
      }),
    ),
  },
  7: {
    "objects.BrickCube": mesh(
      REST,
      scaled(5, 10, 2),
      surfaced("BrickWallMat", {
        [`count:${IMAGE}`]: atLeast(5),
        [`first:${BSDF}.inputs`]: {
          "Base Color": from("ShaderNodeMixRGB", {
            blend_type: "MULTIPLY",
            inputs: { Color1: from(IMAGE), Color2: from(IMAGE) },
          }),
          Roughness: from(IMAGE),
          Normal: normalMap({}),
        },
        "first:ShaderNodeOutputMaterial.inputs.Displacement": from("ShaderNodeDisplacement", {
          inputs: { Scale: set(0.05), Height: from(IMAGE) },
        }),
      }),
    ),
  },
  8: {
    "objects.WoodCube": mesh(
      REST,
      at(1, 2, 1),
      scaled(4, 6, 2),
      surfaced(
        "AgedWoodMat",
        { [`count:${IMAGE}`]: atLeast(3), [`first:${BSDF}.inputs`]: texturedInputs },
        // Blender 4.2 replaced the blend mode, whose default was "Opaque", by this.
        { surface_render_method: "DITHERED" },
      ),
    ),
  },
  9: {
    "objects.ConcreteCube": mesh(
      REST,
      scaled(15, 15, 2),
      surfaced("ConcreteMixMat", {
        [`count:${BSDF}`]: atLeast(2),
        [`count:${IMAGE}`]: atLeast(3),
        "first:ShaderNodeOutputMaterial.inputs.Surface": from("ShaderNodeMixShader", {
          "inputs.Fac": from("ShaderNodeTexNoise", { inputs: { Scale: set(10), Detail: set(5) } }, "Fac"),
          "inputs.1": from(BSDF, { inputs: texturedInputs }),
          "inputs.2": from(BSDF, { inputs: { "Base Color": set(near([0.1, 0.05, 0.02], 1e-3)), Roughness: set(0.9) } }),
        }),
      }),
    ),
  },
  10: {
    "objects.Floorboard": mesh(
      REST,
      counts(4, 1),
      surfaced("WoodenMat", {
        [`count:${IMAGE}`]: atLeast(2),
        [`first:${BSDF}.inputs`]: {
          "Base Color": from(IMAGE, tiled),
          Roughness: from(IMAGE, { ...NON_COLOR, ...tiled }),
        },
      }),
    ),
    "scene.world": hdriWorld(2),
  },
  11: {
    scene: {
      ...cyclesOnCpu,
      // In Cycles, ambient occlusion is the "Fast GI Approximation", and takes its distance from the world.
      cycles: { samples: 128, preview_samples: 64, use_fast_gi: true },
      render: { resolution_x: 1920, resolution_y: 1080, resolution_percentage: 121 },
      world: {
        ...hdriWorld(1.5, { "size.0": between(1019, 1029), "size.1": between(507, 1029) }),
        "light_settings.distance": 0.5,
      },
    },
  },
  12: {
    scene: {
      ...cyclesOnCpu,
      cycles: {
        use_denoising: true,
        use_preview_denoising: true,
        denoiser: "OPENIMAGEDENOISE",
        preview_denoiser: "OPENIMAGEDENOISE",
        samples: 512,
        preview_samples: 128,
      },
      render: { resolution_x: 1350, resolution_y: 1080, resolution_percentage: 85 },
      "render.image_settings": { file_format: "OPEN_EXR_MULTILAYER", exr_codec: "ZIP", color_depth: "32" },
      view_settings: {
        view_transform: "Filmic",
        look: oneOf("High Contrast", "Filmic - High Contrast"),
        gamma: near(1.2, FINE),
      },
      world: either(withNodes({ "first:ShaderNodeBackground.inputs.Color": set(lightGrey) }), {
        use_nodes: false,
        color: lightGrey,
      }),
    },
    view_layer: { use_pass_z: true, use_pass_mist: true, use_pass_normal: true },
  },
  13: {
    scene: {
      "render.image_settings": {
        file_format: "OPEN_EXR_MULTILAYER",
        exr_codec: "DWAA",
        compression: 3,
        color_depth: "16",
      },
      render: { use_stamp_note: true, stamp_note_text: "Benchmark Test Run" },
      view_settings: { view_transform: "Filmic", look: "Medium High Contrast" },
    },
  },
  14: {
    objects: { Camera: object("CAMERA", scaled(1), focusedOn("Pillar", 1.2)), Pillar: present },
    "scene.world": world(1, "ShaderNodeTexSky", {
      sky_type: "NISHITA",
      sun_elevation: degrees(16.4),
      sun_rotation: degrees(121),
      air_density: 1.9,
    }),
  },
  15: {
    scene: {
      "render.engine": "CYCLES",
      ...withNodes({
        "first:CompositorNodeComposite.inputs.Image": from(
          "CompositorNodeGlare",
          {
            glare_type: "FOG_GLOW",
            "inputs.Image": from("CompositorNodeRLayers", {}, "Image"),
          },
          "Image",
        ),
        // An input since 4.4, where the older property always reads 0.
        "first:CompositorNodeGlare": either(
          { "inputs.Threshold": set(near(1.1, FINE)) },
          { threshold: near(1.1, FINE) },
        ),
      }),
    },
    view_layer: { "cycles.denoising_store_passes": true, use_pass_cryptomatte_object: true, pass_cryptomatte_depth: 2 },
  },
  16: {
    objects: {
      BaseShape: mesh(REST, {
        "modifiers.count": 2,
        "modifiers.0": { type: "SUBSURF", levels: 3, render_levels: 3 },
        "modifiers.1": { type: "BEVEL", width: 0.07, segments: 3, limit_method: "ANGLE" },
      }),
      Attachment: mesh(turned(0, 0, 0), scaled(0.3), {
        parent: "BaseShape",
        parent_type: "VERTEX",
        "parent_vertex_gap:[1,1,1]": 0,
      }),
    },
  },
  17: {
    objects: {
      Ground: mesh(REST, scaled(10), { rigid_body: { type: "PASSIVE", collision_shape: "MESH" } }),
      Ball: mesh(REST, at(0, 0, 5), {
        rigid_body: { type: "ACTIVE", collision_shape: "SPHERE", mass: 2.1, friction: 0.7 },
      }),
      Block: mesh(at(1, 0, 8), turned(30, 0, 0), scaled(1), {
        rigid_body: {
          type: "ACTIVE",
          collision_shape: "BOX",
          mass: 5.1,
          use_deactivation: true,
          use_start_deactivated: true,
        },
      }),
    },
    scene: cyclesOnCpu,
  },
  19: {
    objects: {
      Camera: object("CAMERA", at(0, -10, 1), scaled(1), focusedOn(null, 2.8), {
        data: { type: "ORTHO", ortho_scale: 8.1, "dof.focus_distance": 10.1 },
      }),
      FocusPoint: object("EMPTY", REST, at(0, 0, 1.1)),
    },
  },
  20: {
    objects: {
      Obj_A: mesh(REST, { users_collection: including("Group_Red", "Collection") }),
      Obj_B: mesh(REST, {
        users_collection: including("Group_Blue", "Collection"),
        "custom:AssetID": 12345,
        "custom_type:AssetID": "int",
      }),
      Obj_C: mesh(REST, { users_collection: including("Group_Red", "Collection") }),
    },
    // The second is where Blender kept tooltips before 3.0, and where MCP-Universe looks.
    "objects.Obj_B": either(
      { "tooltip:AssetID": "Sphere Asset Identifier" },
      { "custom:_RNA_UI.custom:AssetID.custom:description": "Sphere Asset Identifier" },
    ),
    "collections.Collection": present,
  },
};
