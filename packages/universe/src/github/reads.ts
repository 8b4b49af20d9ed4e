import { setTimeout as sleep } from "node:timers/promises";

import { type CheckContext, z } from "@alidade/core";

import type { JsonRequest } from "../shared/http.js";
import { findRepository, fullName, get, getAll, type RepositoryName, repositoryPath } from "./api.js";

type Context = Pick<CheckContext, "env" | "lookUp">;

export interface FileName extends RepositoryName {
  path: string;
  /** Empty for the default branch. */
  branch: string;
}

function lookUpOne<Reply>({ env, lookUp }: Context, request: JsonRequest<Reply>): Promise<Reply | null> {
  return lookUp("GitHub", { path: request.path, query: request.query }, (tools) => get({ ...tools, env }, request));
}

function lookUpAll<Item>({ env, lookUp }: Context, request: JsonRequest<Item[]>): Promise<Item[] | null> {
  return lookUp("GitHub", { path: request.path, query: request.query }, (tools) => getAll({ ...tools, env }, request));
}

export async function repositoryExists({ env, lookUp }: Context, name: RepositoryName): Promise<boolean> {
  const found = await lookUp("GitHub repository", fullName(name), (tools) => findRepository({ ...tools, env }, name));
  return found?.name === name.repo;
}

const searchPage = z
  .object({ incomplete_results: z.literal(false), items: z.array(z.object({ full_name: z.string() })) })
  .transform(({ items }) => items.map(({ full_name }) => full_name));

export function searchRepositories(context: Context, query: string): Promise<string[] | null> {
  return lookUpAll(context, { path: "/search/repositories", query: { q: query }, shape: searchPage });
}

export function listBranches(context: Context, name: RepositoryName): Promise<string[] | null> {
  const shape = z.array(z.object({ name: z.string() }).transform((branch) => branch.name));
  return lookUpAll(context, { path: repositoryPath(name, "branches"), shape });
}

const blob = z.object({ sha: z.string(), encoding: z.string().optional(), content: z.string().optional() });

/** Null when there is no file: nothing at the path, or a folder. */
export async function readFile(context: Context, file: FileName): Promise<string | null> {
  const entry = await lookUpOne(context, {
    path: repositoryPath(file, "contents", ...file.path.split("/").filter(Boolean)),
    query: { ref: file.branch || undefined },
    shape: z.union([z.array(z.unknown()).transform(() => null), blob]),
  });
  // Past 1 MB a file comes without its content.
  const whole =
    entry?.encoding === "none"
      ? await lookUpOne(context, { path: repositoryPath(file, "git", "blobs", entry.sha), shape: blob })
      : entry;
  return whole?.content === undefined ? null : new TextDecoder().decode(Buffer.from(whole.content, "base64"));
}

const pullRequest = z.object({ title: z.string(), body: z.string().nullable(), head: z.object({ ref: z.string() }) });

export function listOpenPullRequests(
  context: Context,
  target: RepositoryName & { base: string },
): Promise<z.infer<typeof pullRequest>[] | null> {
  const query = { base: target.base };
  return lookUpAll(context, { path: repositoryPath(target, "pulls"), query, shape: z.array(pullRequest) });
}

const issue = z.object({ number: z.number(), title: z.string(), labels: z.array(z.object({ name: z.string() })) });

export type Issue = z.infer<typeof issue>;

export interface IssueFilter {
  state: "open" | "closed" | "all";
  labels?: readonly string[] | undefined;
}

/** Pull requests are among them, as they are in what the `github` server shows the agent. */
export function listIssues(context: Context, name: RepositoryName, filter: IssueFilter): Promise<Issue[] | null> {
  const query = { state: filter.state, labels: filter.labels?.join(",") || undefined };
  return lookUpAll(context, { path: repositoryPath(name, "issues"), query, shape: z.array(issue) });
}

export function listComments(context: Context, name: RepositoryName, number: number): Promise<string[] | null> {
  const shape = z.array(z.object({ body: z.string() }).transform(({ body }) => body));
  return lookUpAll(context, { path: repositoryPath(name, "issues", number, "comments"), shape });
}

const WORKFLOW_POLL_MS = 5000;
const MOST_WORKFLOW_POLLS = 36;

/** Tasks ask for bots that answer issues, and those run only after the agent's last call. */
export function waitForWorkflows({ env, lookUp }: Context, name: RepositoryName): Promise<string> {
  return lookUp("GitHub workflows", fullName(name), async (tools) => {
    const network = { ...tools, env };
    const path = repositoryPath(name, "actions");
    const workflows = await get(network, { path: `${path}/workflows`, shape: z.object({ total_count: z.number() }) });
    if (!workflows?.total_count) return "none";
    const shape = z.object({ workflow_runs: z.array(z.object({ status: z.string().nullable() })) });
    for (let poll = 0; poll < MOST_WORKFLOW_POLLS; poll++) {
      // The pause comes first, because a run is listed only some moments after its event.
      await sleep(WORKFLOW_POLL_MS, undefined, { signal: tools.signal });
      const runs = await get(network, { path: `${path}/runs`, query: { per_page: 100 }, shape });
      if (!runs?.workflow_runs.some(({ status }) => status !== "completed")) return "finished";
    }
    return "still running";
  });
}
