import { setTimeout as sleep } from "node:timers/promises";

import { compareRuns, type EventFilter, type StoredEvent, triesOf, withTrueStatus } from "@alidade/core";
import { REPORT_MEDIA_TYPES, transcriptOf, writeReport } from "@alidade/core/reports";

import type { Backend } from "../backend.js";
import { wholeNumber } from "../contract/common.js";
import type { StreamEventOf, User } from "../contract/index.js";
import type { runRoutes } from "../contract/runs.js";
import { notFound } from "../refusals.js";
import { describeRun, openRun } from "./access.js";
import type { Handlers } from "./handler.js";
import type { runControlHandlers } from "./run-control.js";

const POLL_MS = 250;

function filterOf({
  after,
  trial,
  types,
}: {
  after: number;
  trial?: string;
  types?: string;
}): EventFilter & { after: number } {
  return { after, trial, types: types?.split(",").map((type) => type.trim()) as EventFilter["types"] };
}

/** Reads the store and not the runner, so it serves the runs of any process, from any point. */
async function* follow(
  backend: Backend,
  user: User,
  id: string,
  filter: ReturnType<typeof filterOf>,
  signal: AbortSignal,
): AsyncIterable<StreamEventOf<"followRun">> {
  let { after } = filter;
  let shown: string | undefined;
  for (;;) {
    const run = describeRun(backend, await openRun(backend, user, id, "viewer"));
    const state = `${run.cursor} ${run.canCancel} ${run.canResume}`;
    if (state !== shown) yield { type: "progress", run };
    shown = state;
    if (run.cursor > after) {
      for await (const event of backend.store.events(id, { ...filter, after })) {
        // Later ones wait for the progress that counts them.
        if (event.cursor > run.cursor) break;
        yield event;
      }
      after = run.cursor;
    }
    if (run.status !== "running") return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function take(events: AsyncIterable<StoredEvent>, limit = Infinity): Promise<StoredEvent[]> {
  const taken: StoredEvent[] = [];
  for await (const event of events) if (taken.push(event) >= limit) break;
  return taken;
}

async function idOf(backend: Backend, user: User, reference: string): Promise<string> {
  return (await openRun(backend, user, reference, "viewer")).record.id;
}

export const runReadingHandlers: Handlers<Exclude<keyof typeof runRoutes, keyof typeof runControlHandlers>> = {
  async listRuns({ caller, query: { project, ...page } }, backend) {
    const roles = new Map((await backend.projects.visibleTo(caller, project)).map(({ name, role }) => [name, role]));
    const isAdmin = caller.role === "admin";
    const projects = !isAdmin ? [...roles.keys()] : project === undefined ? undefined : [project];
    const { items, total } = await backend.store.runs({ ...page, projects });
    const runs = items.map(async (record) =>
      describeRun(backend, {
        record: await withTrueStatus(backend.store, record),
        role: isAdmin ? "owner" : (roles.get(record.header.project ?? "") ?? "viewer"),
      }),
    );
    return { items: await Promise.all(runs), total };
  },
  getRun: async ({ caller, parameters }, backend) =>
    describeRun(backend, await openRun(backend, caller, parameters.run, "viewer")),
  getSummary: async ({ caller, parameters }, backend) =>
    backend.summaries.of((await openRun(backend, caller, parameters.run, "viewer")).record),
  getProvenance: async ({ caller, parameters }, backend) =>
    backend.store.provenance(await idOf(backend, caller, parameters.run)),

  async followRun({ caller, parameters, query, lastEventId, signal }, backend) {
    const after = lastEventId ? wholeNumber.parse(lastEventId) : query.after;
    return follow(backend, caller, await idOf(backend, caller, parameters.run), filterOf({ ...query, after }), signal);
  },
  async getTrace({ caller, parameters, query }, backend) {
    const items = await take(
      backend.store.events(await idOf(backend, caller, parameters.run), filterOf(query)),
      query.limit,
    );
    return { items, next: items[query.limit - 1]?.cursor ?? null };
  },

  listTrials: async ({ caller, parameters, query }, backend) =>
    backend.store.trialPage(await idOf(backend, caller, parameters.run), query),
  async getTrial({ caller, parameters: { run, trial } }, backend) {
    const all = await take(backend.store.events(await idOf(backend, caller, run), { trial }));
    const events = triesOf(all).at(-1) ?? [];
    const [start] = events;
    if (start?.type !== "trial.start") return notFound(`trial \`${trial}\` in this run`);
    return { identity: start.identity, transcript: transcriptOf(all), events };
  },

  async getReport({ caller, parameters, query: { format } }, backend) {
    const id = await idOf(backend, caller, parameters.run);
    const name = `alidade-${encodeURIComponent(id)}.${format === "junit" ? "xml" : format}`;
    return { name, mediaType: REPORT_MEDIA_TYPES[format], chunks: writeReport(backend.store, id, format) };
  },
  compareRuns: async ({ caller, query }, backend) =>
    compareRuns(backend.store, await idOf(backend, caller, query.a), await idOf(backend, caller, query.b), query),
};
