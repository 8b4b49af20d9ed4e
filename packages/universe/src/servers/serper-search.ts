import { defineTool, type ToolDefinition, z } from "@alidade/core";

import { readJson } from "../shared/http.js";
import { filledText, mayHoldAnswers, type KeyedService, sendWithKey, wholeNumber } from "./tool-parts.js";

const SERPER: KeyedService = {
  name: "Serper",
  url: "https://google.serper.dev",
  variable: "SERPER_BASE_URL",
  keyVariable: "SERPER_API_KEY",
};

const shape = z.object({
  organic: z.array(z.looseObject({ link: z.string().default("") })).default([]),
  searchParameters: z.looseObject({}),
});

/** Letters outside ASCII take far fewer tokens than their escapes do, and name the same page. */
function readable(link: string): string {
  return link.replace(/(?:%[89a-f][\da-f])+/gi, (escapes) => {
    const letters = Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
    return /[\uFFFD\s]/.test(letters) ? escapes : letters;
  });
}

const googleSearch = defineTool({
  name: "google_search",
  description: "Searches Google, and gives each result's title, link and snippet.",
  input: z.object({
    q: filledText.describe("What to search for."),
    gl: z.string().default("us").describe("The country to search from, as a two-letter code."),
    hl: z.string().default("en").describe("The language of the results, as a two-letter code."),
    location: z.string().nullish().describe("A place to search from, such as California, United States."),
    num: wholeNumber(1).nullish().describe("How many results to give; 10 by default."),
    tbs: z
      .string()
      .nullish()
      .describe("Only the past hour, day, week, month or year: qdr:h, qdr:d, qdr:w, qdr:m, qdr:y."),
    page: wholeNumber(1).nullish().describe("The page of results; 1 by default."),
    autocorrect: z.boolean().nullish().describe("Whether Google may correct the spelling."),
  }),
  readOnly: true,
  async run({ q, ...options }, context) {
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => (value ?? "") !== ""));
    async function find(words: string): Promise<z.infer<typeof shape>> {
      const { text } = await sendWithKey(context, SERPER, {
        path: "/search",
        method: "POST",
        headers: { "x-api-key": context.env.SERPER_API_KEY ?? "" },
        body: { q: words, num: 10, ...given },
      });
      const { organic, searchParameters } = readJson(SERPER, text, shape);
      const allowed = organic.filter(({ link }) => !mayHoldAnswers(link));
      return { organic: allowed.map((item) => ({ ...item, link: readable(item.link) })), searchParameters };
    }

    const exact = await find(q);
    const unquoted = q.replaceAll('"', "").trim();
    return JSON.stringify(exact.organic.length === 0 && unquoted && unquoted !== q ? await find(unquoted) : exact);
  },
});

export const tools: readonly ToolDefinition[] = [googleSearch];
