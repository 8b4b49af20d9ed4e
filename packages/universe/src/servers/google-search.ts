import { defineTool, type ToolContext, type ToolDefinition, z } from "@alidade/core";

import { outage, readJson } from "../shared/http.js";
import { filledText, type KeyedService, sendWithKey } from "./tool-parts.js";

const SERPAPI: KeyedService = {
  name: "SerpApi",
  url: "https://serpapi.com",
  variable: "SERP_BASE_URL",
  keyVariable: "SERP_API_KEY",
};
const PAGE_STARTS = [0, 10];
const MOST_RESULTS = 20;

const text = z.string().nullable().default(null);
const result = z.object({ position: z.number(), title: text, snippet: text, link: text });
const shape = z.object({
  search_metadata: z.object({ status: z.string() }),
  error: z.string().optional(),
  organic_results: z.array(result).default([]),
});

async function page(q: string, start: number, context: ToolContext): Promise<z.infer<typeof result>[]> {
  const query = { engine: "google", q, num: 10, start, api_key: context.env.SERP_API_KEY };
  const reply = readJson(SERPAPI, (await sendWithKey(context, SERPAPI, { path: "/search.json", query })).text, shape);
  // A search that found nothing also has an `error`, but has succeeded.
  if (reply.search_metadata.status !== "Success") throw outage(SERPAPI, `failed: ${reply.error ?? "no reason given"}`);
  return reply.organic_results.map((item) => ({ ...item, position: item.position + start }));
}

const search = defineTool({
  name: "search",
  description: "Searches Google, and gives the position, title, snippet and link of the first 20 results.",
  input: z.object({ query: filledText.describe("What to search for.") }),
  readOnly: true,
  async run({ query }, context) {
    const pages = await Promise.all(PAGE_STARTS.map((start) => page(query, start, context)));
    const lines = pages.flat().map((item) => JSON.stringify(item));
    return lines.slice(0, MOST_RESULTS).join("\n") || "Google found nothing.";
  },
});

export const tools: readonly ToolDefinition[] = [search];
