import { defineTool, type ToolDefinition, VERSION, z } from "@alidade/core";

import { fetchJson, outage, type Service } from "../shared/http.js";
import { filledText } from "./tool-parts.js";

const WIKIPEDIA: Service = { name: "Wikipedia", url: "https://en.wikipedia.org", variable: "WIKIPEDIA_BASE_URL" };

const shape = z.object({
  error: z.object({ info: z.string() }).optional(),
  query: z
    .object({ pages: z.array(z.object({ title: z.string(), extract: z.string().optional() })).default([]) })
    .optional(),
});

const search = defineTool({
  name: "search",
  description: "The opening section of the English Wikipedia article that has this title, or that it redirects to.",
  input: z.object({ query: filledText.describe("An article's title, such as Plane table.") }),
  readOnly: true,
  async run({ query }, context) {
    const reply = await fetchJson(context, WIKIPEDIA, {
      path: "/w/api.php",
      query: {
        action: "query",
        format: "json",
        formatversion: 2,
        prop: "extracts",
        exintro: 1,
        explaintext: 1,
        redirects: 1,
        // After U+001F, a `|` is text, and does not begin a second title.
        titles: query.includes("|") ? `\x1f${query}` : query,
      },
      headers: { "user-agent": `Alidade/${VERSION} (MCP tool server for agent benchmarks)` },
      shape,
    });
    if (reply.error) throw outage(WIKIPEDIA, `failed: ${reply.error.info}`);
    const page = reply.query?.pages[0];
    if (page?.extract === undefined) return `No article has the title "${query}".`;
    return JSON.stringify({ query, title: page.title, summary: page.extract.trim() });
  },
});

export const tools: readonly ToolDefinition[] = [search];
