import { defineTool, excerpt, type ToolContext, type ToolDefinition, z } from "@alidade/core";

import { filledText, mayHoldAnswers, type KeyedService, sendWithKey } from "../tool-parts.js";
import { extract } from "./summary-model.js";

const JINA: KeyedService = {
  name: "Jina Reader",
  url: "https://r.jina.ai",
  variable: "JINA_BASE_URL",
  keyVariable: "JINA_API_KEY",
};
const MOST_CHARACTERS = 409_600;
/** The page is at fault, and the model can try another. */
const UNREADABLE = [400, 403, 404, 409, 410, 413, 415, 422, 451];

async function read(url: string, custom: Record<string, string>, context: ToolContext): Promise<string> {
  // A malformed header throws here, where it is the model's mistake and not an outage.
  const headers = new Headers(custom);
  headers.set("authorization", `Bearer ${context.env.JINA_API_KEY}`);
  for (const name of ["host", "connection", "content-length", "transfer-encoding"]) headers.delete(name);
  const request = { path: `/${url}`, headers: Object.fromEntries(headers), allow: UNREADABLE };
  const { status, text } = await sendWithKey({ ...context, timeLimitMs: 90_000 }, JINA, request);
  if (status >= 300) throw new Error(`${url} cannot be read (HTTP ${status}): ${excerpt(text, 400)}`);
  if (!text.trim()) throw new Error(`${url} has no text.`);
  return text;
}

const lineCount = (text: string): number => text.split("\n").length;

const scrapeAndExtractInfo = defineTool({
  name: "scrape_and_extract_info",
  description: "Reads a web page, a PDF or a text file by its URL, and has a model report what it says on a question.",
  input: z.object({
    url: filledText.describe("The address to read."),
    info_to_extract: filledText.describe("What to look for, usually as a question."),
    custom_headers: z.record(z.string(), z.string()).nullish().describe("Further HTTP headers for the page reader."),
  }),
  readOnly: true,
  async run({ url, info_to_extract, custom_headers }, context) {
    if (mayHoldAnswers(url))
      throw new Error("Data sets and spaces on Hugging Face may hold the answers, and are closed.");
    const page = await read(url, custom_headers ?? {}, context);
    const { text, tokens, characters } = await extract(context, page.slice(0, MOST_CHARACTERS), info_to_extract);
    if (!text.trim()) throw new Error(`The summary model said nothing about ${url}.`);
    return JSON.stringify({
      success: true,
      url,
      extracted_info: text,
      error: "",
      scrape_stats: {
        line_count: lineCount(page),
        char_count: page.length,
        last_char_line: lineCount(page.slice(0, characters)),
        all_content_displayed: characters === page.length,
      },
      model_used: context.env.SUMMARY_LLM_MODEL_NAME,
      tokens_used: tokens,
    });
  },
});

export const tools: readonly ToolDefinition[] = [scrapeAndExtractInfo];
