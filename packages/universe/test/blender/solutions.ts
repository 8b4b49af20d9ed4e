/** Short names for what the solutions do again and again. */
export const PRELUDE = `
import bpy
from math import radians
O, M, S, V = bpy.data.objects, bpy.ops.mesh, bpy.context.scene, bpy.context.view_layer
add = bpy.ops.object
def made(name):
    V.objects.active.name = name
    return V.objects.active
def aim(item, target, kind="TRACK_TO"):
    constraint = item.constraints.new(kind)
    constraint.target = O[target]
    return constraint
def dress(item, name):
    material = bpy.data.materials["bricks"]
    material.name = name
    item.data.materials.append(material)
    tree = material.node_tree
    return material, tree.nodes, tree.links.new, tree.nodes["Principled BSDF"]
`;

const textured = (name, material, scale) => `
M.primitive_cube_add(); o = made("${name}")
o.scale = ${scale}
m, N, link, bsdf = dress(o, "${material}")`;

/**
 * A right answer to each task: Poly Haven assets to bring in, then code. Every line is needed, so a scene made without
 * one is wrong. `wrong` has further lines, each of which spoils the scene.
 */
export const SOLUTIONS = {
  1: {
    code: `
M.primitive_plane_add(); made("Floor")
O["Floor"].scale = (5, 5, 5)
M.primitive_cylinder_add(vertices=16, radius=0.5, depth=4, location=(-2, -2, 2)); made("Pillar")
M.primitive_uv_sphere_add(segments=32, ring_count=16, location=(2, 2, 5)); made("Ball")
add.empty_add(type="ARROWS", location=(0, 0, 3)); made("ControlTarget")
aim(O["Ball"], "ControlTarget")
add.camera_add(location=(0, -8, 3)); c = made("Camera")
aim(c, "Pillar")`,
    wrong: [
      `O["Ball"].location.x += 0.001`,
      `O["ControlTarget"].empty_display_type = "CUBE"`,
      `c.constraints[0].target = O["Floor"]`,
      `O["Pillar"].data.vertices[0].co.z -= 1`,
    ],
    differences: {
      "B2: the camera is turned, as the question says": [
        `c.constraints.clear(); c.rotation_euler = (O["Pillar"].location - c.location).to_track_quat("-Z", "Y").to_euler()`,
        true,
      ],
    },
  },
  2: {
    code: `
M.primitive_uv_sphere_add(); made("Star").scale = (3, 3, 3)
add.empty_add(type="PLAIN_AXES", location=(5, 0, 0)); e = made("PlanetOrbitControl")
e.parent = O["Star"]
e.rotation_euler.z = radians(30)
M.primitive_uv_sphere_add(location=(4, 0, 0)); made("Planet").scale = (0.5,) * 3
O["Planet"].parent = e
M.primitive_uv_sphere_add(location=(1, 0, 0)); made("Moon").scale = (0.1,) * 3
O["Moon"].parent = O["Planet"]
M.primitive_cube_add(); made("Satellite").scale = (0.05,) * 3
aim(O["Satellite"], "Moon", "COPY_LOCATION")`,
    wrong: [
      `O["Satellite"].parent = O["Star"]`,
      `e.rotation_euler.z = radians(30.2)`,
      `O["Star"].location.x = float("nan")`,
    ],
    differences: { "a full turn is no turn": [`e.rotation_euler.z = radians(390)`, true] },
  },
  3: {
    code: `
add.text_add(location=(0, 0, 5)); t = made("Title").data
t.body = "Blender MCP"
t.size = 1.5
t.extrude = 0.1
t.bevel_depth = 0.02
t.bevel_resolution = 2
bpy.ops.curve.primitive_bezier_circle_add(); made("PathCircle").scale = (3, 3, 3)
M.primitive_cone_add(); made("Tracer").scale = (0.2,) * 3
f = aim(O["Tracer"], "PathCircle", "FOLLOW_PATH")
f.use_curve_follow = True
f.use_fixed_location = True
f.offset_factor = 0.25`,
    wrong: [`O["PathCircle"].data.splines[0].use_cyclic_u = False`],
  },
  4: {
    code: `
M.primitive_monkey_add(); made("Subject")
add.light_add(type="AREA", location=(-3, -4, 3)); k = made("KeyLight")
k.data.shape = "RECTANGLE"
k.data.size, k.data.size_y = 2, 1
k.data.energy = 150
add.light_add(type="AREA", location=(3, -2, 2)); f = made("FillLight")
f.data.shape = "DISK"
f.data.size, f.data.energy = 1.5, 50
add.light_add(type="SPOT", location=(0, 5, 4)); r = made("RimLight")
r.scale = (0.5,) * 3
r.data.energy, r.data.spot_size = 200, radians(25)
r.data.spot_blend = 0.2
add.camera_add(location=(0, -6, 2)); c = made("MainCamera")
for item in (k, f, r, c): aim(item, "Subject")
add.empty_add(type="SPHERE", location=(0, 0, 0.5)); made("DOF_Target")
c.data.dof.use_dof = True
c.data.dof.focus_object = O["DOF_Target"]
c.data.dof.aperture_fstop = 1.8`,
    wrong: [`k.data.type = "POINT"`],
    differences: { "B2: a light is in the wrong place": [`k.location = (9, 9, 9)`, false] },
  },
  5: {
    code: `
M.primitive_cube_add(); made("Foundation")
M.primitive_cylinder_add(vertices=8, radius=0.8, depth=4, location=(0, 0, 4)); made("TowerBase").parent = O["Foundation"]
M.primitive_cylinder_add(vertices=16, radius=0.7, depth=3, location=(0, 0, 8)); made("MidSection").parent = O["TowerBase"]
M.primitive_cylinder_add(vertices=32, radius=0.1, depth=2, location=(0, 0, 14)); made("Spire").parent = O["MidSection"]
add.empty_add(type="CONE", location=(0, 0, 16)); made("Beacon")
O["Beacon"].parent = O["Spire"]`,
    wrong: [`O["Spire"].scale.z = 2`, `O["Spire"].data.vertices.add(1)`, `O["MidSection"].parent = O["Foundation"]`],
  },
  6: {
    assets: { bricks: "textures" },
    code: `${textured("RustedCube", "RustedMetalMat", "(5, 5, 0.2)")}
bsdf.inputs["Metallic"].default_value = 1`,
    wrong: [
      `N["Rough"].image.colorspace_settings.name = "sRGB"`,
      `link(N["nor_gl"].outputs[0], bsdf.inputs["Normal"])`,
      `m.name = "Other"`,
    ],
    differences: {
      "a link passes a reroute": [
        `r = N.new("NodeReroute"); link(N["Rough"].outputs[0], r.inputs[0]); link(r.outputs[0], bsdf.inputs["Roughness"])`,
        true,
      ],
    },
  },
  7: {
    assets: { bricks: "textures" },
    code: `${textured("BrickCube", "BrickWallMat", "(5, 10, 2)")}
mix = N.new("ShaderNodeMixRGB")
mix.blend_type = "MULTIPLY"
link(N["Diffuse"].outputs[0], mix.inputs["Color1"])
r = N.new("NodeReroute"); link(N["AO"].outputs[0], r.inputs[0]); link(r.outputs[0], mix.inputs["Color2"])
link(mix.outputs[0], bsdf.inputs["Base Color"])
N["Material Output"].inputs["Displacement"].links[0].from_node.inputs["Scale"].default_value = 0.05`,
    wrong: [`N.remove(N["Rough"])`],
  },
  8: {
    assets: { bricks: "textures" },
    code: `${textured("WoodCube", "AgedWoodMat", "(4, 6, 2)")}
o.location = (1, 2, 1)`,
    // Since 4.2, `blend_method` never reads OPAQUE.
    defect: "MCP-Universe passes no scene for task 8",
    wrong: [`m.blend_method = "BLEND"`, `N["nor_gl"].image.colorspace_settings.name = "sRGB"`],
  },
  9: {
    assets: { bricks: "textures" },
    code: `${textured("ConcreteCube", "ConcreteMixMat", "(15, 15, 2)")}
noise, mix, brown = (N.new("ShaderNode" + kind) for kind in ("TexNoise", "MixShader", "BsdfPrincipled"))
noise.inputs["Scale"].default_value = 10
noise.inputs["Detail"].default_value = 5
brown.inputs["Base Color"].default_value = (0.1, 0.05, 0.02, 1)
brown.inputs["Roughness"].default_value = 0.9
link(noise.outputs["Fac"], mix.inputs[0])
link(bsdf.outputs[0], mix.inputs[1])
link(brown.outputs[0], mix.inputs[2])
link(mix.outputs[0], N["Material Output"].inputs["Surface"])`,
    wrong: [`link(noise.outputs["Color"], mix.inputs[0])`, `N.remove(N["Normal Map"])`],
  },
  10: {
    assets: { studio: "hdris", bricks: "textures" },
    code: `
S.world.node_tree.nodes["Background"].inputs["Strength"].default_value = 2
M.primitive_plane_add(); m, N, link, bsdf = dress(made("Floorboard"), "WoodenMat")
N["Mapping"].inputs["Scale"].default_value = (3, 1, 1)`,
    wrong: [
      `link(N["Texture Coordinate"].outputs["Object"], N["Mapping"].inputs[0])`,
      `S.world.node_tree.nodes["Environment Texture"].image = N["AO"].image`,
    ],
  },
  11: {
    assets: { meadow: "hdris" },
    code: `
S.render.engine = "CYCLES"; S.cycles.use_fast_gi = True; S.world.light_settings.distance = 0.5
S.cycles.samples = 128
S.cycles.preview_samples = 64
S.render.resolution_percentage = 121
S.world.node_tree.nodes["Background"].inputs["Strength"].default_value = 1.5`,
    wrong: [`S.cycles.device = "GPU"`, `S.world.node_tree.nodes["Environment Texture"].image = None`],
    differences: { "B2: ambient occlusion is off": [`S.cycles.use_fast_gi = False`, false] },
  },
  12: {
    code: `
S.render.engine = "CYCLES"
S.cycles.use_preview_denoising = True
S.cycles.preview_denoiser = "OPENIMAGEDENOISE"
S.cycles.samples, S.cycles.preview_samples = 512, 128
S.render.resolution_x, S.render.resolution_percentage = 1350, 85
S.view_settings.view_transform = "Filmic"; S.view_settings.look = "High Contrast"
S.view_settings.gamma = 1.2
V.use_pass_z = V.use_pass_normal = True
V.use_pass_mist = True
S.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.8, 0.8, 0.8, 1)
i = S.render.image_settings; i.file_format = "OPEN_EXR_MULTILAYER"; i.exr_codec = "ZIP"; i.color_depth = "32"`,
    wrong: [`S.world.use_nodes = False`, `S.cycles.use_denoising = False`, `i.color_depth = "16"`],
    right: [`S.world.use_nodes = False; S.world.color = (0.8, 0.8, 0.8)`],
  },
  13: {
    code: `
i = S.render.image_settings; i.file_format = "OPEN_EXR_MULTILAYER"; i.color_depth = "16"
i.exr_codec = "DWAA"
i.compression = 3
S.view_settings.view_transform = "Filmic"; S.view_settings.look = "Medium High Contrast"
S.render.use_stamp_note = True
S.render.stamp_note_text = "Benchmark Test Run"`,
  },
  14: {
    code: `
T = S.world.node_tree; sky = T.nodes.new("ShaderNodeTexSky"); sky.sky_type = "NISHITA"
T.links.new(sky.outputs["Color"], T.nodes["Background"].inputs["Color"])
sky.sun_elevation = radians(16.4)
sky.sun_rotation = radians(121)
sky.air_density = 1.9
M.primitive_cylinder_add(); made("Pillar")
add.camera_add(); d = made("Camera").data.dof
d.use_dof = True
d.focus_object = O["Pillar"]
d.aperture_fstop = 1.2`,
    wrong: [`sky.sky_type = "PREETHAM"`],
  },
  15: {
    // In 4.4.0 the node's `threshold` property always reads 0.
    defect: "MCP-Universe passes no scene for task 15",
    code: `
S.render.engine = "CYCLES"
V.cycles.denoising_store_passes = True
V.use_pass_cryptomatte_object = True
V.pass_cryptomatte_depth = 2
S.use_nodes = True; T = S.node_tree; glare = T.nodes.new("CompositorNodeGlare")
glare.glare_type = "FOG_GLOW"
glare.inputs["Threshold"].default_value = 1.1
T.links.new(T.nodes["Render Layers"].outputs["Image"], glare.inputs["Image"])
T.links.new(glare.outputs["Image"], T.nodes["Composite"].inputs["Image"])`,
  },
  16: {
    code: `
M.primitive_cube_add(); b = made("BaseShape")
s = b.modifiers.new("s", "SUBSURF"); s.levels = 3
s.render_levels = 3
v = b.modifiers.new("v", "BEVEL"); v.width = 0.07
v.segments = 3
M.primitive_uv_sphere_add(); a = made("Attachment"); a.scale = (0.3,) * 3
a.parent = b; a.parent_type = "VERTEX"
a.parent_vertices[0] = max(b.data.vertices, key=lambda vertex: sum(vertex.co)).index`,
    wrong: [`b.modifiers.move(0, 1)`, `b.modifiers.new("m", "MIRROR")`],
  },
  17: {
    code: `
S.render.engine = "CYCLES"
M.primitive_plane_add(); g = made("Ground"); g.scale = (10,) * 3; bpy.ops.rigidbody.object_add(type="PASSIVE")
g.rigid_body.collision_shape = "MESH"
M.primitive_uv_sphere_add(location=(0, 0, 5)); bpy.ops.rigidbody.object_add(); b = made("Ball").rigid_body
b.collision_shape, b.mass = "SPHERE", 2.1
b.friction = 0.7
M.primitive_cube_add(location=(1, 0, 8), rotation=(radians(30), 0, 0)); bpy.ops.rigidbody.object_add(); k = made("Block").rigid_body
k.collision_shape, k.mass = "BOX", 5.1
k.use_deactivation = True
k.use_start_deactivated = True`,
  },
  19: {
    code: `
add.camera_add(location=(0, -10, 1)); c = made("Camera").data
c.type = "ORTHO"
c.ortho_scale = 8.1
add.empty_add(location=(0, 0, 1.1)); made("FocusPoint")
c.dof.use_dof = True
c.dof.focus_distance = 10.1`,
    wrong: [`c.dof.focus_object = O["FocusPoint"]`, `c.dof.aperture_fstop = 2`],
  },
  20: {
    code: `
M.primitive_cube_add(); made("Obj_A"); M.primitive_uv_sphere_add(); b = made("Obj_B"); M.primitive_cone_add(); made("Obj_C")
C = bpy.data.collections; red, blue = C.new("Group_Red"), C.new("Group_Blue"); S.collection.children.link(red); S.collection.children.link(blue)
red.objects.link(O["Obj_A"]); red.objects.link(O["Obj_C"])
blue.objects.link(b)
for item in O: C["Collection"].objects.unlink(item)
b["AssetID"] = 12345
b["_RNA_UI"] = {"AssetID": {"description": "Sphere Asset Identifier"}}`,
    wrong: [`b["AssetID"] = "12345"`, `b["AssetID"] = 12345.0`],
    differences: {
      "the tooltip is a real one": [
        `del b["_RNA_UI"]; b.id_properties_ui("AssetID").update(description="Sphere Asset Identifier")`,
        true,
      ],
    },
  },
};
