import { REPORT_FORMATS, REPORT_MEDIA_TYPES } from "@alidade/core/reports";
import { z } from "zod";

import { LARGEST_PAGE, name, pageOf, pageQuery, wholeNumber } from "./common.js";
import {
  comparison,
  provenance,
  run,
  status,
  storedEvent,
  summary,
  transcript,
  trialIdentity,
  trialResult,
} from "./results.js";
import type { Route } from "./route.js";
import { source } from "./specs.js";

const text = z.string().max(1000);
const limits = z.strictObject({
  concurrency: z.int().min(1).max(1000).optional(),
  maxCost: z.number().positive().optional().describe("Dollars, over the run and its resumes"),
});

const eventQuery = z.object({
  after: wholeNumber.default(0).describe("Only events with a greater cursor"),
  trial: text.optional(),
  types: text.optional().describe("Event types, with commas between them"),
});

/** `{run}` is a run's id. An admin may also give the start of one, or `last`. */
export const runRoutes = {
  listRuns: {
    method: "get",
    path: "/runs",
    summary: "List runs, newest first",
    role: "viewer",
    query: pageQuery.extend({ project: name.optional() }),
    reply: pageOf(run),
  },
  startRun: {
    method: "post",
    path: "/runs",
    summary: "Start a run of a spec's benchmarks",
    role: "member",
    body: source.extend({
      ...limits.shape,
      tasks: z.array(text).max(100).optional().describe("Globs over task ids"),
      models: z.array(text).max(20).optional().describe("Each as provider/name"),
      judge: text.optional(),
      repeat: z.int().min(1).max(1000).optional(),
      timeLimit: z.number().positive().optional().describe("Seconds for one trial"),
      tokenLimit: z.int().positive().optional(),
    }),
    reply: run,
    status: 202,
  },
  getRun: { method: "get", path: "/runs/{run}", summary: "Get a run and its progress", role: "viewer", reply: run },
  deleteRun: { method: "delete", path: "/runs/{run}", summary: "Delete a run", role: "member" },
  cancelRun: {
    method: "post",
    path: "/runs/{run}/cancel",
    summary: "Interrupt a run that this server runs, and wait for its cleanups",
    role: "member",
    reply: run,
  },
  resumeRun: {
    method: "post",
    path: "/runs/{run}/resume",
    summary: "Run the trials that errored or have no result",
    role: "member",
    body: limits,
    reply: run,
    status: 202,
  },
  getSummary: {
    method: "get",
    path: "/runs/{run}/summary",
    summary: "Get the leaderboard, and scores by benchmark and category",
    role: "viewer",
    reply: summary,
  },
  getProvenance: {
    method: "get",
    path: "/runs/{run}/provenance",
    summary: "Get the models, agents, tasks and servers that determined a run",
    role: "viewer",
    reply: provenance,
  },
  followRun: {
    method: "get",
    path: "/runs/{run}/events",
    summary: "Follow a run until it ends; `Last-Event-ID` takes the place of `after`",
    role: "viewer",
    query: eventQuery,
    events: z.union([
      storedEvent,
      z.object({ type: z.literal("progress"), run }).describe("Sent first, and whenever the run has changed"),
    ]),
  },
  getTrace: {
    method: "get",
    path: "/runs/{run}/trace",
    summary: "Read a run's stored events, a page at a time",
    role: "viewer",
    query: eventQuery.extend({ limit: wholeNumber.min(1).max(LARGEST_PAGE).default(LARGEST_PAGE) }),
    reply: z.object({ items: z.array(storedEvent), next: z.number().nullable().describe("The next page's `after`") }),
  },
  listTrials: {
    method: "get",
    path: "/runs/{run}/trials",
    summary: "List the trials that have a result, in the run's order",
    role: "viewer",
    query: pageQuery.extend({
      status: status.optional(),
      category: text.optional(),
      benchmark: text.optional(),
      agent: text.optional(),
      task: text.optional(),
      text: text.optional().describe("Found in the task's id or the answer, in any letter case"),
    }),
    reply: pageOf(trialResult),
  },
  getTrial: {
    method: "get",
    path: "/runs/{run}/trials/{trial}",
    summary: "Get a trial's transcript, timeline and result, even while it runs",
    role: "viewer",
    reply: z.object({ identity: trialIdentity, transcript, events: z.array(storedEvent).describe("Of its last try") }),
  },
  getReport: {
    method: "get",
    path: "/runs/{run}/report",
    summary: "Download a report",
    role: "viewer",
    query: z.object({ format: z.enum(REPORT_FORMATS).default("json") }),
    download: Object.values(REPORT_MEDIA_TYPES),
  },
  compareRuns: {
    method: "get",
    path: "/compare",
    summary: "Compare two runs, or two agents, task by task",
    role: "viewer",
    query: z.object({ a: text, b: text, agentA: text.optional(), agentB: text.optional() }),
    reply: comparison,
  },
} as const satisfies Record<string, Route>;
