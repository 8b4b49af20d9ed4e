import { fileURLToPath } from "node:url";

import { serve } from "#test/stand-in.js";

const TOKEN = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
const LARGEST_INLINE_FILE = 1024 * 1024;

const refuse = (status, message, headers) => Response.json({ message, status: `${status}` }, { status, headers });
const toSeconds = (time) => new Date(time).toISOString().replace(/\.\d+/, "");

/**
 * GitHub's REST API, version 2022-11-28, for the account `me`. `add` makes a repository and `find` gives one, to change
 * or inspect. `skewMs` sets its clock off, and `intercept(request)` may answer in its place.
 */
export async function startGitHub() {
  const repositories = new Set();
  let nextId = 1;
  const now = () => Date.now() + standIn.skewMs;
  const fullName = ({ owner, name }) => `${owner}/${name}`;
  const find = (name) => [...repositories].find((each) => fullName(each).toLowerCase() === name.toLowerCase());

  function add(name, details = {}) {
    const [owner, repo] = name.split("/");
    const empty = { branches: { main: {} }, issues: [], pulls: [], runs: [], formerNames: [] };
    const repository = { id: nextId++, owner, name: repo, createdAt: now() - 86_400_000, ...empty, ...details };
    repositories.delete(find(name));
    repositories.add(repository);
    return repository;
  }

  const summary = (repository) => ({
    id: repository.id,
    name: repository.name,
    full_name: fullName(repository),
    owner: { login: repository.owner },
    fork: Boolean(repository.parent),
    created_at: toSeconds(repository.createdAt),
  });
  const rootOf = (repository) => (repository.parent ? rootOf(repository.parent) : repository);
  const detail = (repository) => ({
    ...summary(repository),
    ...(repository.parent && { parent: summary(repository.parent), source: summary(rootOf(repository)) }),
  });

  function paged(items, { path, query }, wrap = (page) => page) {
    const [size, page] = [Number(query.per_page ?? 30), Number(query.page ?? 1)];
    const next = `<${standIn.url}${path}?${new URLSearchParams({ ...query, page: page + 1 })}>; rel="next"`;
    const headers = page * size < items.length ? { link: next } : {};
    return Response.json(wrap(items.slice((page - 1) * size, page * size)), { headers });
  }

  function search(request) {
    const words = request.query.q.toLowerCase().split(" ");
    const fits = (repository) => (word) => {
      const name = fullName(repository).toLowerCase();
      if (word.startsWith("user:")) return name.startsWith(`${word.slice(5)}/`);
      if (word.startsWith("repo:")) return name === word.slice(5);
      return word.includes(":") || (words.includes("in:name") ? name.split("/")[1] : name).includes(word);
    };
    const found = [...repositories].filter((each) => words.every(fits(each)));
    const shown = found.filter(({ parent }) => !parent || words.includes("fork:true")).map(summary);
    return paged(shown, request, (items) => ({ total_count: shown.length, incomplete_results: false, items }));
  }

  function contents(repository, path, ref = "main") {
    const files = repository.branches[ref] ?? {};
    const inside = Object.keys(files).filter((name) => name.startsWith(`${path}/`));
    if (inside.length) return inside.map((name) => ({ type: "file", path: name }));
    if (!(path in files)) return undefined;
    const entry = { type: "file", path, sha: Buffer.from(JSON.stringify([ref, path])).toString("hex") };
    const isLarge = files[path].length > LARGEST_INLINE_FILE;
    return { ...entry, ...(isLarge ? { encoding: "none", content: "" } : base64(files[path])) };
  }
  const base64 = (text) => ({
    encoding: "base64",
    content: Buffer.from(text).toString("base64").replace(/.{60}/g, "$&\n"),
  });

  function issues(repository, { state = "open", labels }) {
    return repository.issues
      .map((issue, index) => ({ number: index + 1, title: "Issue", state: "open", labels: [], ...issue }))
      .filter((issue) => state === "all" || issue.state === state)
      .filter((issue) => (labels?.split(",") ?? []).every((label) => issue.labels.includes(label)))
      .map((issue) => ({ ...issue, labels: issue.labels.map((name) => ({ name })), comments: issue.comments?.length }));
  }

  /** Asking again for a fork gives the one that is there, and a name that is taken gains a number. */
  function fork(parent, owner = "me") {
    const existing = [...repositories].find((each) => each.owner === owner && rootOf(each) === rootOf(parent));
    const name = `${owner}/${parent.name}`;
    const details = { parent, createdAt: now(), branches: structuredClone(parent.branches) };
    return Response.json(detail(existing ?? add(find(name) ? `${name}-1` : name, details)), { status: 202 });
  }

  function create(asked) {
    const name = `me/${asked.replace(/[^\w.-]+/g, "-")}`;
    if (find(name)) return refuse(422, "Repository creation failed.");
    return Response.json(detail(add(name, { createdAt: now() })), { status: 201 });
  }

  function inRepository(repository, [kind, ...rest], request) {
    const { method, query, body } = request;
    if (method === "DELETE") return repositories.delete(repository) && new Response(null, { status: 204 });
    if (!kind) return detail(repository);
    if (kind === "forks") return fork(repository, body.organization);
    if (kind === "contents") return contents(repository, rest.join("/"), query.ref);
    if (kind === "git") {
      const [ref, path] = JSON.parse(Buffer.from(rest[1], "hex"));
      return { sha: rest[1], ...base64(repository.branches[ref][path]) };
    }
    if (kind === "actions") {
      if (rest[0] === "workflows") return { total_count: Math.min(repository.runs.length, 1) };
      return { workflow_runs: repository.runs.map((status) => ({ status })) };
    }
    const lists = {
      branches: () => Object.keys(repository.branches).map((name) => ({ name })),
      // `head` filters only when it is written as `owner:branch`.
      pulls: () =>
        repository.pulls
          .filter(({ base }) => base === query.base)
          .map(({ head, base, ...pull }) => ({ body: null, ...pull, head: { ref: head }, base: { ref: base } })),
      issues: () =>
        rest[0] ? (repository.issues[rest[0] - 1].comments ?? []).map((body) => ({ body })) : issues(repository, query),
    };
    return lists[kind] && paged(lists[kind](), request);
  }

  function route(request) {
    const { method, path, headers, body } = request;
    if (headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, "Bad credentials");
    if (path === "/user") return { login: "me" };
    if (path === "/search/repositories") return search(request);
    if (path === "/user/repos" && method === "POST") return create(body.name);
    const [, area, owner, repo, ...rest] = path.split("/");
    if (area !== "repos") {
      const owned = [...repositories].filter((each) => each.owner === (area === "orgs" ? owner : "me"));
      return paged(owned.reverse().map(summary), request);
    }
    const repository = find(`${owner}/${repo}`);
    if (repository) return inRepository(repository, rest, request);
    const renamed = [...repositories].find(({ formerNames }) => formerNames.includes(`${owner}/${repo}`));
    const location = renamed && `${standIn.url}/repos/${[fullName(renamed), ...rest].join("/")}`;
    return location && refuse(method === "GET" ? 301 : 307, "Moved Permanently", { location });
  }

  const standIn = await serve(async (request) => {
    const reply = (await standIn.intercept?.(request, () => route(request))) ?? route(request);
    const response = reply instanceof Response ? reply : reply ? Response.json(reply) : refuse(404, "Not Found");
    response.headers.set("date", new Date(now()).toUTCString());
    return response;
  });
  const env = { GITHUB_API_URL: standIn.url, GITHUB_PERSONAL_ACCESS_TOKEN: TOKEN, GITHUB_PERSONAL_ACCOUNT_NAME: "me" };
  const script = fileURLToPath(new URL("github-server.mjs", import.meta.url));
  return Object.assign(standIn, {
    env,
    skewMs: 0,
    add,
    find,
    names: () => [...repositories].map(fullName).sort(),
    /** The `config` of a stdio server that takes the place of GitHub's own. */
    server: { command: process.execPath, args: [script, standIn.url, TOKEN] },
  });
}
