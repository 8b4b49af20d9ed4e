import type { Isolation } from "@alidade/dsl/spec";

import type { ErrorRecord } from "../errors.js";
import type { Usage } from "../model/messages.js";

export type Status = "passed" | "failed" | "errored";

export interface TrialIdentity {
  /** A short hash of the four fields below: the same in a resume, a replay and a rescore. */
  id: string;
  benchmark: string;
  /** Who is scored: the agent's name, with `@model` when a run compares several models. */
  agent: string;
  task: string;
  /** Starts at 1. */
  attempt: number;
  category: string;
  /** The task's place in the run, for a stable order: sort by it, then by `attempt`. */
  position: number;
}

export interface CheckResult {
  func: string;
  op: string;
  status: Status;
  reason: string;
  desc?: string;
  got?: string;
  expected?: string;
}

export interface ToolTally {
  calls: number;
  errors: number;
  badArguments: number;
  ms: number;
  /** An estimate of what its results added to the conversation. */
  tokens: number;
}

export interface TrialResult extends TrialIdentity {
  status: Status;
  /** `answered`, `step-limit`, `time-limit`, `token-limit`, `context-limit`, `refusal`, `empty-reply`, `error`, … */
  stop: string;
  answer: string | null;
  /** Every check of the task. When there was no answer to grade, each has the trial's status. */
  checks: CheckResult[];
  error: ErrorRecord | null;
  /** The agent's and the judges'. */
  usage: Usage;
  /** Dollars; null when a price is unknown. */
  cost: number | null;
  /** The agent's model calls. */
  turns: number;
  /** How many tools each turn called, for the turns that called any. */
  callsPerTurn: number[];
  /** By `server.tool`. */
  tools: Record<string, ToolTally>;
  /** The trial's own time, without waits on the runtime. */
  ms: number;
}

export interface Counts {
  trials: number;
  passed: number;
  failed: number;
  errored: number;
}

/** What determined a run. Each section maps a name to JSON, so that two runs can be told apart entry by entry. */
export interface Provenance {
  alidade: string;
  /** By `benchmark/name`: type and effective config. */
  llms: Record<string, { type: string; provider: string; model: string; config: Record<string, unknown> }>;
  /** By `benchmark/name`: type, config, settings and graph, prompts included. */
  agents: Record<string, unknown>;
  /** By name: limits, judge and wrapper. */
  benchmarks: Record<string, unknown>;
  /** By `benchmark/task`: the hash of what the agent is given, and of the checks. */
  tasks: Record<string, { input: string; checks: string }>;
  plugins: Record<string, string>;
  servers: Record<string, { launch?: unknown; version?: string; toolsHash?: string; isolation?: Isolation }>;
}

/** How a run was asked for; enough to load it again. */
export interface Invocation {
  cwd: string;
  /** Absolute paths. */
  specs: string[];
  servers?: string[] | undefined;
  tasks?: string[] | undefined;
  models?: string[] | undefined;
  judge?: string | undefined;
  repeat?: number | undefined;
  timeLimit?: number | undefined;
  tokenLimit?: number | undefined;
}

export interface RunHeader {
  mode: "live" | "replay" | "rescore";
  /** The run that a rescore graded again. */
  parent?: string | undefined;
  /** The project that it belongs to, when started through the API. */
  project?: string | undefined;
  invocation: Invocation;
  /** They change no verdict, and a resume keeps to them. */
  ceilings?: { concurrency?: number | undefined; maxCost?: number | undefined };
  benchmarks: { name: string; description: string }[];
  /** Each `agent` that trials name, with its `provider/model`s. */
  agents: { name: string; models: string[] }[];
  /** What a reader of the score must know, such as that the model is scripted. */
  notes: string[];
  planned: number;
}

/** `stopped`: ended early by a fault or the budget. Either that or `interrupted` can be resumed. */
export type RunStatus = "running" | "finished" | "stopped" | "interrupted";
