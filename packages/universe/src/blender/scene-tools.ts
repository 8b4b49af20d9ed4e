import { defineTool, type ToolDefinition, z } from "@alidade/core";

import type { Ask } from "./connection.js";

const vector = (meaning: string): z.ZodType => z.array(z.number()).length(3).nullish().describe(meaning);
const objectName = z.string().describe("The object's name.");
const transform = {
  location: vector("[x, y, z]"),
  rotation: vector("[x, y, z], in radians"),
  scale: vector("[x, y, z]"),
};
const PRIMITIVES = ["CUBE", "SPHERE", "CYLINDER", "PLANE", "CONE", "TORUS", "EMPTY", "CAMERA", "LIGHT"] as const;

const newObject = {
  type: z.enum(PRIMITIVES).default("CUBE"),
  name: objectName.nullish(),
  ...transform,
  align: z
    .enum(["WORLD", "VIEW", "CURSOR"])
    .default("WORLD")
    .describe("For a torus, as are the parameters that follow."),
  major_segments: z.int().default(48),
  minor_segments: z.int().default(12),
  mode: z.enum(["MAJOR_MINOR", "EXT_INT"]).default("MAJOR_MINOR").describe("Which pair of radii applies."),
  major_radius: z.number().default(1),
  minor_radius: z.number().default(0.25),
  abso_major_rad: z.number().default(1.25).describe("The exterior radius."),
  abso_minor_rad: z.number().default(0.75).describe("The interior radius."),
  generate_uvs: z.boolean().default(true),
};

/** The tools that the add-on carries out as they are. `command` is its name for one, where that differs. */
const TOOLS: { name: string; command?: string; description: string; input: z.ZodRawShape; readOnly?: boolean }[] = [
  { name: "get_scene_info", description: "The scene's name and its objects.", input: {}, readOnly: true },
  {
    name: "get_object_info",
    description: "An object's transform, visibility, materials, mesh size and bounding box.",
    input: { object_name: objectName },
    readOnly: true,
  },
  { name: "create_object", description: "Adds a primitive, an empty, a camera or a light.", input: newObject },
  {
    name: "modify_object",
    description: "Moves, turns, scales, hides or shows an object.",
    input: { name: objectName, ...transform, visible: z.boolean().nullish() },
  },
  { name: "delete_object", description: "Deletes an object.", input: { name: objectName } },
  {
    name: "set_material",
    description: "Gives an object a material, which is created if there is none of that name.",
    input: {
      object_name: objectName,
      material_name: z.string().nullish(),
      color: z.array(z.number()).min(3).max(4).nullish().describe("[red, green, blue], each from 0 to 1"),
    },
  },
  {
    name: "set_texture",
    description: "Gives an object a new material made from a Poly Haven texture that has been downloaded.",
    input: { object_name: objectName, texture_id: z.string().describe("The texture's asset id.") },
  },
  {
    name: "execute_blender_code",
    command: "execute_code",
    description: "Runs Python in Blender, with `bpy` imported, and returns what it prints.",
    input: { code: z.string() },
  },
  {
    name: "clear_scene_and_polyhaven_materials",
    command: "clear_scene",
    description: "Removes all objects, materials and images, and resets the world's nodes.",
    input: {},
  },
];

export const sceneTools = (ask: Ask): ToolDefinition[] =>
  TOOLS.map(({ command, input, ...tool }) =>
    defineTool({
      ...tool,
      input: z.object(input),
      run: (args, context) => ask({ command: command ?? tool.name, arguments: args }, context),
    }),
  );
