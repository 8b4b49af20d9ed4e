import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect, isDeepStrictEqual } from "node:util";

import type { Value } from "@alidade/dsl";
import type { Signature } from "@alidade/dsl/spec";

import { type TestBed, type TestRun, testRun } from "../test-run.js";

/** Tests by what each shows. One throws when the definition breaks the contract. */
export type Rules = Record<string, () => void | Promise<void>>;

/** One value of each shape, for what a model may answer in place of the expected one. */
export const ODD_VALUES: readonly Value[] = [null, true, 0, -1.5, "", "text", [], [null], {}, { a: null }];

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

export function demandEqual(actual: unknown, expected: unknown, what: string): void {
  const show = (value: unknown): string => inspect(value, { depth: 6, breakLength: Infinity });
  demand(isDeepStrictEqual(actual, expected), `${what}: expected ${show(expected)}, got ${show(actual)}.`);
}

export function demandNoErrors({ trials, error }: TestRun): void {
  const failure = trials.find(({ status }) => status === "errored")?.error ?? error;
  demand(!failure, `The run met an error: ${failure?.message}`);
}

export function configOf({ config }: Signature, given: unknown = {}): unknown {
  return config ? config.parse(given) : given;
}

export function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** Records a run, replays it, and compares the outcomes. */
export async function demandReplay(bed: TestBed, tasks: readonly object[]): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "alidade-contract-"));
  const file = join(folder, "recording.jsonl");
  const outcomes = ({ trials }: TestRun): unknown =>
    trials.map(({ status, stop, answer, checks, error }) => ({ status, stop, answer, checks, error }));
  try {
    const recorded = await testRun(bed, tasks, { record: file });
    demandNoErrors(recorded);
    const replayed = await testRun(bed, tasks, { replay: file });
    demandEqual(outcomes(replayed), outcomes(recorded), "Take time, chance and outside facts from the context. Replay");
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** A task that any answer passes. */
export function openTask(question: string, more: object = {}): object {
  return { question, literal: true, evaluators: [{ func: "raw" }], ...more };
}
