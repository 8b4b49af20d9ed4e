import { type Branch, degrees, type Expectation, FINE, including, near } from "./expectations.js";

export const at = (...location: number[]): Branch => ({ location: near(location, FINE) });
export const turned = (...rotation: number[]): Branch => ({ rotation_euler: degrees(rotation) });
export const scaled = (x: number, y = x, z = x): Branch => ({ scale: near([x, y, z], FINE) });

/** Where a new object stands. Later parts of an object replace these. */
export const REST: Branch = { ...at(0, 0, 0), ...turned(0, 0, 0), ...scaled(1) };

/** An object has no parent unless a part names one. */
export const object = (type: string, ...parts: Branch[]): Branch =>
  Object.assign({ type, parent: null }, ...parts) as Branch;
export const mesh = (...parts: Branch[]): Branch => object("MESH", ...parts);
export const empty = (look: string, ...parts: Branch[]): Branch =>
  object("EMPTY", { empty_display_type: look }, ...parts);

export const counts = (vertices: number, faces?: number): Branch => ({
  "data.vertices.count": vertices,
  ...(faces !== undefined && { "data.polygons.count": faces }),
});

export const constrained = (type: string, target: string): Branch => ({
  [`constraints.targets:${type}`]: including(target),
});

/** For an input: what is linked to it, through any reroutes. */
export const from = (type: string, node: Branch = {}, socket?: string): Branch => ({
  link: { from_node: { bl_idname: type, ...node }, ...(socket && { "from_socket.name": socket }) },
});

/** For an input: its own value. */
export const set = (value: Expectation): Branch => ({ default_value: value });

export const IMAGE = "ShaderNodeTexImage";
export const BSDF = "ShaderNodeBsdfPrincipled";
export const NON_COLOR: Branch = { "image.colorspace_settings.name": "Non-Color" };

export const withNodes = (nodes: Branch): Branch => ({ use_nodes: true, "node_tree.nodes": nodes });

/** A mesh whose first material has these nodes. */
export const surfaced = (name: string, nodes: Branch, material: Branch = {}): Branch => ({
  "material_slots.0.material": { name, ...withNodes(nodes), ...material },
});
