import { serve } from "#test/stand-in.js";
import { PAGES } from "./web.js";

/** MediaWiki's `action=query&prop=extracts`, in format version 2. */
export async function startWikipedia({ pages = PAGES, redirects = { Planetable: "Plane table" } } = {}) {
  const standIn = await serve(({ path, query }) => {
    if (path !== "/w/api.php") return undefined;
    const titles = query.titles.startsWith("\x1f") ? query.titles.slice(1).split("\x1f") : query.titles.split("|");
    const found = titles.map((asked) => {
      if (/[|<>[\]{}]/.test(asked)) return { title: asked, invalid: true, invalidreason: "Invalid characters." };
      const normal = asked[0].toUpperCase() + asked.slice(1);
      const title = (query.redirects && redirects[normal]) || normal;
      const index = pages.findIndex((page) => page.title === title);
      return index < 0
        ? { ns: 0, title, missing: true }
        : { pageid: index + 1, ns: 0, title, extract: pages[index].text };
    });
    return { batchcomplete: true, query: { pages: found } };
  });
  return Object.assign(standIn, { env: { WIKIPEDIA_BASE_URL: standIn.url } });
}
