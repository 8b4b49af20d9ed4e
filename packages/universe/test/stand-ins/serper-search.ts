import { serve } from "#test/stand-in.js";
import { PAGES, searchPages } from "./web.js";

const KEY = "serper-stand-in-key";
const refuse = (statusCode, message) => Response.json({ message, statusCode }, { status: statusCode });

/** Serper's `/search`. It answers `credits` searches. */
export async function startSerperSearch({ pages = PAGES, credits = Infinity } = {}) {
  const standIn = await serve(({ method, path, headers, body }) => {
    if (method !== "POST" || path !== "/search") return undefined;
    if (headers["x-api-key"] !== KEY) return refuse(403, "Unauthorized.");
    if (credits-- <= 0) return refuse(400, "Not enough credits");
    const organic = searchPages(pages, body.q).map((page, index) => ({ ...page, position: index + 1 }));
    const searchParameters = { ...body, type: "search", engine: "google" };
    return { searchParameters, organic: organic.slice(0, body.num), credits: 1 };
  });
  return Object.assign(standIn, { env: { SERPER_BASE_URL: standIn.url, SERPER_API_KEY: KEY } });
}
