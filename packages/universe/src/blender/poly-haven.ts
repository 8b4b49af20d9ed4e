import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";

import { defineTool, messageOf, type ToolContext, type ToolDefinition, z } from "@alidade/core";

import { fetchJson, outage, type Service } from "../shared/http.js";
import type { AddOnRequest, Ask } from "./connection.js";

const POLY_HAVEN: Service = { name: "Poly Haven", url: "https://api.polyhaven.com", variable: "POLYHAVEN_BASE_URL" };
const MOST_LISTED = 20;
/** In the order of the numbers that the service gives them. */
const TYPES = ["hdris", "textures", "models"] as const;
/** Other forms of maps that a texture also has one by one. */
const REDUNDANT_MAPS = new Set(["nor_dx", "arm", "rough_ao"]);

const typeOrAll = z.enum([...TYPES, "all"]);
const names = z.array(z.string()).default([]);
const asset = z.object({
  name: z.string(),
  type: z.number(),
  categories: names,
  tags: names,
  download_count: z.number().default(0),
});
const link = z.object({ url: z.url({ protocol: /^https?$/ }) });
const file = link.extend({ include: z.record(z.string(), link).default({}) });
/** By map, then resolution, then format. Other entries, such as an HDRI's `tonemapped`, have other shapes. */
const fileTree = z.record(z.string(), z.record(z.string(), z.record(z.string(), file)).catch({}));

const assetRequest = z.object({
  asset_id: z
    .string()
    .regex(/^[\w-]+$/)
    .describe("An id from search_polyhaven_assets."),
  asset_type: z.enum(TYPES),
  resolution: z.string().toLowerCase().default("1k").describe("Such as 1k, 2k or 4k."),
  file_format: z
    .string()
    .toLowerCase()
    .nullish()
    .describe("hdr or exr for an HDRI; jpg, png or exr for a texture; gltf for a model."),
});

async function download(url: string, folder: string, name: string, context: ToolContext): Promise<string> {
  const path = join(folder, name);
  if (!path.startsWith(folder + sep)) throw outage(POLY_HAVEN, `named a file outside the asset's folder: ${name}`);
  try {
    const response = await context.fetch(url, { headers: { "user-agent": "alidade" }, signal: context.signal });
    const bytes = await response.arrayBuffer();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, new Uint8Array(bytes));
    return path;
  } catch (cause) {
    throw outage(POLY_HAVEN, `could not deliver ${name}: ${messageOf(cause)}.`, { cause });
  }
}

/** Downloads an asset into `folder`, and returns the command that imports it. */
async function fetchAsset(
  request: z.output<typeof assetRequest>,
  folder: string,
  context: ToolContext,
): Promise<AddOnRequest> {
  const { asset_id: id, asset_type: type, resolution } = request;
  const tree = await fetchJson(context, POLY_HAVEN, { path: `/files/${id}`, shape: fileTree, allow: [404] });
  if (!tree) throw new Error(`Poly Haven has no asset "${id}".`);
  const format = request.file_format || { hdris: "hdr", textures: "jpg", models: "gltf" }[type];
  const isWanted = (map: string): boolean =>
    type === "textures"
      ? !REDUNDANT_MAPS.has(map) && !/^(hdri|blend|gltf|mtlx|fbx|usd)$/.test(map)
      : map === (type === "hdris" ? "hdri" : "gltf");
  const maps = Object.entries(tree).filter(([map]) => isWanted(map));
  const wanted = maps.flatMap(([map, resolutions]) => {
    const found = resolutions[resolution]?.[format];
    return found ? [{ map, ...found }] : [];
  });
  if (wanted.length === 0) {
    const offered = Object.entries(maps[0]?.[1] ?? {}).map(
      ([size, formats]) => `${size} (${Object.keys(formats).join(", ")})`,
    );
    throw new Error(
      `Among ${type}, "${id}" has no ${resolution} ${format}. It has ${offered.join(", ") || "nothing"}.`,
    );
  }
  const saved = await Promise.all(
    wanted.map(async ({ map, url, include }) => {
      await Promise.all(Object.entries(include).map(([name, part]) => download(part.url, folder, name, context)));
      return [map, await download(url, folder, `${id}_${map}.${format}`, context)] as const;
    }),
  );
  if (type === "textures")
    return { command: "import_texture", arguments: { asset_id: id, files: Object.fromEntries(saved) } };
  return { command: type === "hdris" ? "import_hdri" : "import_model", arguments: { file: saved[0]?.[1] } };
}

const status = defineTool({
  name: "get_polyhaven_status",
  description: "Whether Poly Haven's assets can be used.",
  readOnly: true,
  async run(_, context) {
    const types = await fetchJson(context, POLY_HAVEN, { path: "/types", shape: z.array(z.string()) });
    return `Poly Haven is ready. It has ${types.join(", ")}.`;
  },
});

const categories = defineTool({
  name: "get_polyhaven_categories",
  description: "Poly Haven's categories for a type of asset, with the number of assets in each.",
  input: z.object({ asset_type: typeOrAll.default("hdris") }),
  readOnly: true,
  async run({ asset_type: type }, context) {
    const counts = await fetchJson(context, POLY_HAVEN, {
      path: `/categories/${type}`,
      shape: z.record(z.string(), z.number()),
    });
    return Object.entries(counts)
      .sort(([, a], [, b]) => b - a)
      .map(([category, count]) => `- ${category}: ${count} assets`)
      .join("\n");
  },
});

const search = defineTool({
  name: "search_polyhaven_assets",
  description: "The most downloaded Poly Haven assets of a type.",
  input: z.object({
    asset_type: typeOrAll.default("all"),
    categories: z
      .string()
      .nullish()
      .describe("Categories from get_polyhaven_categories, separated by commas. An asset must be in all."),
  }),
  readOnly: true,
  async run(input, context) {
    const query = {
      type: input.asset_type,
      categories:
        input.categories
          ?.trim()
          .toLowerCase()
          .replace(/\s*,\s*/g, ",") || undefined,
    };
    // An unknown category is a bad request.
    const found = await fetchJson(context, POLY_HAVEN, {
      path: "/assets",
      query,
      shape: z.record(z.string(), asset),
      allow: [400],
    });
    const ranked = Object.entries(found ?? {}).sort(([, a], [, b]) => b.download_count - a.download_count);
    const lines = ranked
      .slice(0, MOST_LISTED)
      .map(
        ([id, item]) =>
          `- ${item.name} (id: ${id}; ${TYPES[item.type]}). Categories: ${item.categories.join(", ")}. Tags: ${item.tags.join(", ")}.`,
      );
    return [`Found ${ranked.length} assets; showing ${lines.length}.`, ...lines].join("\n");
  },
});

export const polyHavenTools = (ask: Ask): ToolDefinition[] => [
  status,
  categories,
  search,
  defineTool({
    name: "download_polyhaven_asset",
    description:
      "Brings a Poly Haven asset into Blender. An HDRI becomes the world, a texture a material, and a model objects.",
    input: assetRequest,
    async run(request, context) {
      const folder = await mkdtemp(join(tmpdir(), "alidade-asset-"));
      try {
        return await ask(await fetchAsset(request, folder, context), context);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  }),
];
