import { serve } from "#test/stand-in.js";
import { PAGES, searchPages } from "./web.js";

const KEY = "serpapi-stand-in-key";

/** SerpApi's Google engine. It answers `credits` searches. */
export async function startGoogleSearch({ pages = PAGES, credits = Infinity } = {}) {
  const standIn = await serve(({ path, query: { q, api_key, start = 0 } }) => {
    if (path !== "/search.json") return undefined;
    if (api_key !== KEY) return Response.json({ error: "Invalid API key." }, { status: 401 });
    if (credits-- <= 0) return Response.json({ error: "Your account has run out of searches." }, { status: 429 });
    const found = searchPages(pages, q).slice(Number(start), Number(start) + 10);
    const about = { search_metadata: { id: "1", status: "Success" }, search_parameters: { engine: "google", q } };
    if (found.length === 0) return { ...about, error: "Google hasn't returned any results for this query." };
    return { ...about, organic_results: found.map((page, index) => ({ position: index + 1, ...page, source: "Web" })) };
  });
  return Object.assign(standIn, { env: { SERP_BASE_URL: standIn.url, SERP_API_KEY: KEY } });
}
