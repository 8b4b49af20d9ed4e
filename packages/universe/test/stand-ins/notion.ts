import { repositoryPath } from "#test/command.js";
import { serve } from "#test/stand-in.js";

const KEY = "ntn_0123456789abcdefghijklmnop";

const refuse = (status, code) => Response.json({ object: "error", status, code, message: code }, { status });
const bare = (id = "") => id.replaceAll("-", "");
const toRuns = (runs) => [runs].flat().map((content) => ({ type: "text", text: { content }, plain_text: content }));
const fromRuns = (runs) => runs.map(({ text }) => text.content);

/**
 * Notion's API, version 2022-06-28, with one root page. `add(title, lines)` makes a page under it, or elsewhere with
 * `parent: null`. A line is a text, or a list of differently formatted runs. `intercept(request)` sees each request first.
 */
export async function startNotion() {
  const pages = [];

  function add(title, lines = [], details = {}) {
    const page = { id: crypto.randomUUID(), title, lines, parent: pages[0], createdAt: Date.now(), ...details };
    pages.push(page);
    return page;
  }

  // Notion gives times to the minute.
  const createdTime = ({ createdAt }) => new Date(createdAt - (createdAt % 60_000)).toISOString();
  const pageObject = (page) => ({
    object: "page",
    id: page.id,
    created_time: createdTime(page),
    archived: Boolean(page.isTrashed),
    in_trash: Boolean(page.isTrashed),
    properties: { title: { id: "title", type: "title", title: toRuns(page.title) } },
  });

  function blocksOf(page) {
    const block = (of, type, content) => ({
      object: "block",
      id: of === page ? crypto.randomUUID() : of.id,
      created_time: createdTime(of),
      type,
      [type]: content,
    });
    const children = pages.filter(({ parent, isTrashed }) => parent === page && !isTrashed);
    return [
      ...page.lines.map((runs) => block(page, "paragraph", { rich_text: toRuns(runs) })),
      ...children.map((child) => block(child, "child_page", { title: child.title })),
    ];
  }

  function list(items, { start_cursor = 0, page_size = 100 }) {
    const end = Number(start_cursor) + Number(page_size);
    const has_more = end < items.length;
    return {
      object: "list",
      results: items.slice(start_cursor, end),
      next_cursor: has_more ? `${end}` : null,
      has_more,
    };
  }

  /** The search is loose: one shared word is enough, and the titles that share most come first. */
  function search(body) {
    const words = (text) => text.toLowerCase().match(/\w+/g) ?? [];
    const asked = words(body.query);
    const score = ({ title }) => words(title).reduce((sum, word) => sum + (asked.includes(word) ? 1 : -0.01), 0);
    const found = pages.filter((page) => score(page) > 0 && !page.isTrashed);
    return list((body.sort ? found : found.sort((a, b) => score(b) - score(a))).map(pageObject), body);
  }

  const find = (id) => pages.find((page) => bare(page.id) === bare(id));

  function create({ parent, properties, children = [] }) {
    if (!find(parent.page_id)) return refuse(404, "object_not_found");
    const lines = children.map((block) => fromRuns(block[block.type].rich_text));
    return pageObject(add(fromRuns(properties.title.title).join(""), lines, { parent: find(parent.page_id) }));
  }

  const standIn = await serve(async ({ method, path, query, headers, body }) => {
    await standIn.intercept?.({ path, body });
    if (headers.authorization !== `Bearer ${KEY}`) return refuse(401, "unauthorized");
    if (!headers["notion-version"]) return refuse(400, "missing_version");
    if (path === "/v1/search") return search(body);
    if (path === "/v1/pages") return create(body);
    const [, , kind, id] = path.split("/");
    const page = find(id);
    if (!page) return refuse(404, "object_not_found");
    if (kind === "blocks") return list(blocksOf(page), query);
    if (method === "PATCH") page.isTrashed = body.in_trash;
    return pageObject(page);
  });
  const root = add("Benchmarks");
  return Object.assign(standIn, {
    env: { NOTION_BASE_URL: standIn.url, NOTION_API_KEY: KEY, NOTION_ROOT_PAGE: root.id, NOTION_INDEX_SECONDS: "0" },
    add,
    root,
    titles: () => pages.filter((page) => page !== root && !page.isTrashed).map(({ title }) => title),
    /** The `config` of Notion's own stdio server, pointed here. */
    server: {
      command: process.execPath,
      args: [repositoryPath("node_modules/@notionhq/notion-mcp-server/bin/cli.mjs")],
      env: { NOTION_TOKEN: KEY, BASE_URL: standIn.url },
    },
  });
}
