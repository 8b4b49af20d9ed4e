/** The small web that the search and reader stand-ins know. */
export const PAGES = [
  {
    title: "Heron Bluff survey station",
    link: "https://stations.example/heron-bluff",
    text: "Heron Bluff is a survey station.\nIt was first occupied in 1911.\nIts elevation is 412 metres.",
  },
  {
    title: "Plane table",
    link: "https://instruments.example/plane-table",
    text: "A plane table is a drawing board on a tripod.\nIt is sighted with an alidade.",
  },
];

/** The pages that hold any word of the query, or all of a query that is in quotes. */
export function searchPages(pages, query) {
  const lower = query.toLowerCase();
  const terms = /"(.+)"/.exec(lower)?.slice(1) ?? lower.match(/\p{L}{4,}/gu) ?? [];
  return pages
    .filter(({ title, text }) => terms.some((term) => `${title} ${text}`.toLowerCase().includes(term)))
    .map(({ title, link, text }) => ({ title, link, snippet: text.split("\n")[0] }));
}
