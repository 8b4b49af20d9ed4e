import { type Check, compileCheck, type CompiledCheck, type Verdict } from "@alidade/dsl";

import { generate } from "../../effects/model-effect.js";
import { childController, untilAborted } from "../../concurrency/signals.js";
import type { TrialEffects } from "../../effects/trial-effects.js";
import { TrialScope } from "../../effects/trial-scope.js";
import { AlidadeError, type ErrorRecord, isAlidadeError, messageOf, toErrorRecord } from "../../errors.js";
import { placeholdersIn } from "../../journal/redactor.js";
import type { CheckResult, Status, TrialResult } from "../../journal/results.js";
import type { CheckContext } from "../../plugin/checks-and-actions.js";
import { callRecordsOf } from "./calls.js";
import { trialContext } from "./contexts.js";
import { guardedExtensions } from "./guard.js";
import type { Assignment } from "../planning/plan.js";

const CHECK_LIMIT_SECONDS = 900;

/** The part of a result that says how the trial went. */
export type Grade = Pick<TrialResult, "status" | "stop" | "answer" | "checks" | "error">;

/** Holds only the checks that will run again, since a large run would otherwise keep one for each trial. */
const compiled = new WeakMap<Check, CompiledCheck<CheckContext>>();

function describe({ func, op = "", desc }: Check): Pick<CheckResult, "func" | "op" | "desc"> {
  return { func, op, ...(desc && { desc }) };
}

/** A trial with no answer to grade. */
export function ungraded(
  { task }: Assignment,
  stop: string,
  error: ErrorRecord | undefined,
  why = `The agent stopped: ${stop}.`,
): Grade {
  const status: Status = error ? "errored" : "failed";
  const reason = error ? "There was no answer to grade." : why;
  const checks = task.checks.map((check) => ({ ...describe(check), status, reason }));
  return { status, stop, answer: null, checks, error: error ?? null };
}

/** Runs every check, in order, whatever the earlier ones found. */
export async function grade(
  trial: TrialEffects,
  assignment: Assignment,
  answer: string,
  signal: AbortSignal,
): Promise<Grade> {
  const checks: CheckResult[] = [];
  let error: ErrorRecord | undefined;
  for (const [index, check] of assignment.task.checks.entries()) {
    const { cause, ...verdict } = await runCheck(trial, assignment, { check, index }, answer, signal);
    if (verdict.status === "errored") {
      const isFatal = isAlidadeError(cause) && cause.fatal;
      if (!isFatal || cause.code === "budget-spent") signal.throwIfAborted();
      error ??= toErrorRecord(cause ?? verdict.reason, "check-failed");
    }
    checks.push({ ...describe(check), ...verdict });
  }
  const hasPassed = checks.every(({ status }) => status === "passed");
  error ??= hasPassed ? undefined : (trial.tally.fault ?? missingSecrets(trial, answer));
  return {
    status: hasPassed ? "passed" : error ? "errored" : "failed",
    stop: "answered",
    answer,
    checks,
    error: error ?? null,
  };
}

/** A stored answer that still holds placeholders may have failed only because of them. */
function missingSecrets({ setting }: TrialEffects, answer: string): ErrorRecord | undefined {
  const names = setting.playback ? placeholdersIn(answer) : [];
  if (names.length === 0) return undefined;
  return {
    code: "unset-variable",
    message: `The stored answer holds secrets that are not set here: ${names.join(", ")}.`,
  };
}

async function runCheck(
  trial: TrialEffects,
  assignment: Assignment,
  { check, index }: { check: Check; index: number },
  answer: string,
  signal: AbortSignal,
): Promise<Verdict> {
  const { program, repeat, subjects } = assignment.suite;
  const { registry } = program;
  const isPlugins = registry.find("ops", check.op ?? "") !== undefined;
  const limit = isPlugins ? childController(signal) : undefined;
  const cancel =
    limit &&
    trial.stopwatch.alarm(CHECK_LIMIT_SECONDS * 1000, () =>
      limit.abort(new AlidadeError("check-timeout", `\`${check.op}\` gave no verdict in ${CHECK_LIMIT_SECONDS} s.`)),
    );
  try {
    const run = compiled.get(check) ?? compileCheck(check, { ...guardedExtensions(registry), describesPasses: true });
    if (repeat * subjects.length > 1) compiled.set(check, run);
    const calls = check.func.includes("calls") ? callRecordsOf(trial.calls) : [];
    if (!limit) return await run(answer, { calls });
    const host = checkContext(new TrialScope(trial, "checks", limit.signal), assignment, index);
    return await untilAborted(run(answer, { host, calls }), limit.signal);
  } catch (cause) {
    return { status: "errored", reason: messageOf(cause), cause };
  } finally {
    cancel?.();
    limit?.release();
  }
}

/** Each check's model calls have a path of their own, so that one judge's failure does not discard another's verdict. */
export function judgePath(checkIndex: number): string {
  return `checks/${checkIndex + 1}`;
}

function checkContext(scope: TrialScope, { suite, task }: Assignment, index: number): CheckContext {
  return {
    ...trialContext(scope, task, { isLookUp: true }),
    lookUp: scope.lookUp,
    now: scope.now,
    generate: (llm, input) =>
      generate({ trial: scope.trial, signal: scope.signal, path: judgePath(index) }, llm, input, suite.program),
    judge: suite.judge,
  };
}
