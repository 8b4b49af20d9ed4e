import { fakeOpenAi } from "#test/fake-openai.js";
import { serve } from "#test/stand-in.js";

import { PAGES } from "./web.js";

const KEY = "jina-stand-in-key";
const refuse = (code, name, message) => Response.json({ data: null, code, name, message }, { status: code });
const lastLine = ({ question }) => /(.*)\n<\/page>/.exec(question)?.[1] ?? "Nothing.";

/** Jina Reader, and a summary model that by default gives a page's last line. */
export async function startJinaScrape({ pages = PAGES, credits = Infinity, summarize = lastLine } = {}) {
  const reader = await serve(({ path, headers }) => {
    if (headers.authorization !== `Bearer ${KEY}`) return refuse(401, "AuthenticationFailedError", "Invalid API key");
    if (credits-- <= 0) return refuse(402, "InsufficientBalanceError", "Account balance not enough");
    const page = pages.find(({ link }) => link === path.slice(1));
    if (!page) return refuse(422, "AssertionFailureError", `Failed to goto ${path.slice(1)}`);
    return new Response(`Title: ${page.title}\n\nURL Source: ${page.link}\n\nMarkdown Content:\n${page.text}`);
  });
  const model = await fakeOpenAi(summarize);
  const env = {
    JINA_BASE_URL: reader.url,
    JINA_API_KEY: KEY,
    SUMMARY_LLM_BASE_URL: `${model.origin}/v1/chat/completions`,
    SUMMARY_LLM_MODEL_NAME: "gpt-5-mini",
    SUMMARY_LLM_API_KEY: model.key,
  };
  return { env, reader, model, close: () => Promise.all([reader.close(), model.close()]) };
}
