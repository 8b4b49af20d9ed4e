import { AlidadeError, retryAfterOf, type Variables, z } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import {
  type JsonRequest,
  type Network,
  outage,
  quoted,
  readJson,
  send,
  type Service,
  type ServiceReply,
  type ServiceRequest,
} from "../shared/http.js";

export const GITHUB = { name: "GitHub" };

const TOKEN = "GITHUB_PERSONAL_ACCESS_TOKEN";
const REFUSALS = [401, 403, 429];

export const NEEDS_TOKEN: Needs = {
  variables: [{ name: TOKEN, hint: "Create one at https://github.com/settings/tokens." }],
};

export interface RepositoryName {
  owner: string;
  repo: string;
}

export const fullName = ({ owner, repo }: RepositoryName): string => `${owner}/${repo}`;

export function splitName(name: string): RepositoryName {
  const [owner = "", repo = ""] = name.split("/");
  return { owner, repo };
}

export function repositoryPath({ owner, repo }: RepositoryName, ...rest: (string | number)[]): string {
  return `/repos/${[owner, repo, ...rest].map(encodeURIComponent).join("/")}`;
}

/** It follows GITHUB_HOST as the `github` server does, so that a token goes only to the host that issued it. */
function serviceFor({ GITHUB_HOST }: Variables): Service {
  const host = (GITHUB_HOST || "github.com").replace(/^https?:\/\/|\/+$/g, "");
  const url = /(?:^|\.)(?:github|ghe)\.com$/.test(host) ? `https://api.${host}` : `https://${host}/api/v3`;
  return { ...GITHUB, url, variable: "GITHUB_API_URL" };
}

export async function request(network: Network, asked: ServiceRequest): Promise<ServiceReply> {
  const headers = {
    accept: "application/vnd.github+json",
    authorization: `Bearer ${network.env[TOKEN]}`,
    "x-github-api-version": "2022-11-28",
  };
  const allow = [...(asked.allow ?? []), ...REFUSALS];
  const reply = await send(network, serviceFor(network.env), { ...asked, headers, allow });
  if (REFUSALS.includes(reply.status)) throw refusal(asked, reply);
  return reply;
}

function refusal({ method = "GET", path }: ServiceRequest, { status, headers, text }: ServiceReply): AlidadeError {
  if (status === 401) {
    return new AlidadeError("bad-key", `GitHub does not accept ${TOKEN}. Renew it, then resume.`, { fatal: true });
  }
  if (status === 403 && !/rate limit/i.test(text)) {
    const advice = method === "DELETE" ? " The token needs the `delete_repo` scope." : "";
    return outage(GITHUB, `refused ${method} ${path}: ${quoted(text)}${advice}`, { retryable: false });
  }
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  const untilReset = Math.max(Number(headers.get("x-ratelimit-reset")) * 1000 - Date.now(), 1000);
  const retryAfterMs = retryAfterOf(headers) || (isSpent ? untilReset : 60_000);
  return outage(GITHUB, "says that the token's rate limit is reached.", { retryAfterMs });
}

/** Null when GitHub has no such thing. */
export async function get<Reply>(network: Network, asked: JsonRequest<Reply>): Promise<Reply | null> {
  const { status, text } = await request(network, { ...asked, allow: [404] });
  return status === 404 ? null : readJson(GITHUB, text, asked.shape);
}

/** Every page of a list, or null when there is no such list. `shape` gives one page's items. */
export async function getAll<Item>(network: Network, asked: JsonRequest<Item[]>): Promise<Item[] | null> {
  const items: Item[] = [];
  let query: ServiceRequest["query"] = { ...asked.query, per_page: 100 };
  for (let isFirst = true; query; isFirst = false) {
    const { status, headers, text } = await request(network, { ...asked, query, allow: isFirst ? [404] : [] });
    if (status === 404) return null;
    items.push(...readJson(GITHUB, text, asked.shape));
    // Long lists refuse page numbers, and give a cursor in this link. Only its query is taken, never its host.
    const next: string | undefined = /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
    query = next === undefined ? undefined : Object.fromEntries(new URLSearchParams(next));
  }
  return items;
}

export const repositoryShape = z.object({
  id: z.number(),
  name: z.string(),
  full_name: z.string(),
  fork: z.boolean(),
  created_at: z.iso.datetime(),
  source: z.object({ id: z.number() }).optional(),
});

export type Repository = z.infer<typeof repositoryShape>;

/** It follows a former name to the repository that had it. */
export const readRepository = (network: Network, name: RepositoryName): Promise<Repository | null> =>
  get(network, { path: repositoryPath(name), shape: repositoryShape });

/** The repository that has this name now, in any letter case. */
export async function findRepository(network: Network, name: RepositoryName): Promise<Repository | null> {
  const found = await readRepository(network, name);
  return found?.full_name.toLowerCase() === fullName(name).toLowerCase() ? found : null;
}
