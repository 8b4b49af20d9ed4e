import type { Comparison, Provenance, RunHeader, StoredEvent, Summary, TrialResult } from "@alidade/core";
import type { Transcript } from "@alidade/core/reports";
import { z } from "zod";

import { errorRecord, outline, time } from "./common.js";

const number = z.number();
const text = z.string();
const dollars = number.nullable().describe("Dollars; null when a price is unknown");
const interval = z.tuple([number, number]).describe("95%");

export const status = z.enum(["passed", "failed", "errored"]);
const counts = z.object({ trials: number, passed: number, failed: number, errored: number });
const usage = z.object({ input: number, cachedInput: number, output: number, reasoning: number }).meta({ id: "Usage" });
const toolTally = z.object({ calls: number, errors: number, badArguments: number, ms: number, tokens: number });

export const trialIdentity = z.object({
  id: text,
  benchmark: text,
  agent: text,
  task: text,
  attempt: number,
  category: text,
  position: number,
});

export const answer = z.object({
  answer: text.nullable(),
  stop: text,
  usage,
  cost: dollars,
  turns: number,
  callsPerTurn: z.array(number),
  tools: z.record(text, toolTally),
  ms: number,
});

const checkResult = z.object({
  func: text,
  op: text,
  status,
  reason: text,
  desc: text.optional(),
  got: text.optional(),
  expected: text.optional(),
  step: text.optional(),
});

export const trialResult: z.ZodType<TrialResult> = trialIdentity
  .extend({ ...answer.shape, status, checks: z.array(checkResult), error: errorRecord.nullable() })
  .meta({ id: "Trial" });

const score = counts.extend({
  tasks: number,
  successRate: number,
  interval,
  gradedRate: number.nullable(),
  checkShare: number,
  passK: z.array(z.object({ k: number, any: number, all: number })),
  meanTurns: number,
  meanCallsPerTurn: number,
  meanMs: number,
  usage,
  cost: dollars,
});
const rates = z.array(z.object({ name: text, successRate: number }));
const namedScore = score.extend({ name: text }).meta({ id: "Score" });

export const summary: z.ZodType<Summary> = z
  .object({
    overall: score,
    benchmarks: z.array(namedScore),
    categories: z.array(namedScore),
    agents: z.array(namedScore.extend({ categories: rates })),
    leaderboard: z.array(namedScore.extend({ benchmarks: rates })),
    tools: z.array(toolTally.extend({ name: text, meanMs: number })),
    stops: z.record(text, number),
  })
  .meta({ id: "Summary" });

const taskName = z.object({ task: text, benchmark: text });

export const comparison: z.ZodType<Comparison> = z
  .object({
    a: text,
    b: text,
    verdict: z.enum(["better", "worse", "inconclusive"]),
    delta: number,
    interval,
    flipped: z.array(taskName.extend({ a: number, b: number })),
    paired: number,
    rates: z.object({ a: number, b: number }),
    unpaired: z.array(taskName.extend({ reason: z.enum(["only-in-a", "only-in-b", "errored"]) })),
    differences: z.array(text),
  })
  .meta({ id: "Comparison" });

const runHeader = outline<RunHeader>("RunHeader", {
  mode: z.enum(["live", "replay", "rescore"]),
  parent: text.optional(),
  project: text.optional(),
  benchmarks: z.array(z.object({ name: text, description: text })),
  agents: z.array(z.object({ name: text, models: z.array(text) })),
  notes: z.array(text),
  planned: number,
});

export const run = z
  .object({
    id: text,
    header: runHeader,
    status: z.enum(["running", "finished", "stopped", "interrupted"]),
    error: errorRecord.nullable(),
    startedAt: time,
    updatedAt: time,
    counts,
    spent: dollars,
    cursor: number.describe("Of its latest event"),
    canCancel: z.boolean().describe("This server runs it, and you may cancel it"),
    canResume: z.boolean(),
  })
  .meta({ id: "Run" });
export type Run = z.output<typeof run>;

export const provenance = outline<Provenance>("Provenance", { alidade: text, plugins: z.record(text, text) });

export const storedEvent = outline<StoredEvent>("Event", {
  cursor: number,
  type: text,
  at: time,
  trial: text.optional(),
  path: text.optional(),
});

const entry = z.looseObject({
  kind: z.enum(["system", "user", "assistant", "tool", "lookup", "notice"]),
  name: text,
  text,
  isError: z.boolean(),
  path: text,
  at: time,
});
const timelineRow = z.object({
  kind: text,
  name: text,
  path: text,
  depth: number,
  start: number,
  ms: number,
  isError: z.boolean(),
});

export const transcript = outline<Transcript>("Transcript", {
  question: text,
  tries: number,
  entries: z.array(entry),
  timeline: z.array(timelineRow),
  result: trialResult.optional(),
});
