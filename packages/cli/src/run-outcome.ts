import { type RunEvent, type RunResult, type Runtime, type SessionOptions } from "@alidade/core";
import { formatPercent } from "@alidade/core/reports";

import { ExitStatus } from "./exit-status.js";
import { interruptible } from "./interruption.js";
import { holdMemoryDown } from "./memory.js";
import type { JsonFlag } from "./options.js";
import { note, print, screenOf } from "./terminal/output.js";
import { type ProgressOptions, watchProgress } from "./terminal/progress.js";
import { describeEnding, describeResults, printResultJson, type ResultOptions } from "./terminal/results.js";
import { createReviewer } from "./terminal/review.js";

interface OutcomeFlags extends JsonFlag, ResultOptions, ProgressOptions {
  minPass?: number | undefined;
}

/** Shows a run's progress while `start` works, then prints its results and sets the exit status. */
export async function superviseRun(
  runtime: Runtime,
  flags: OutcomeFlags,
  start: (session: SessionOptions) => Promise<RunResult>,
): Promise<void> {
  const { onEvent: show, log, alone, close } = await watchProgress(flags);
  const onEvent = (event: RunEvent): void => {
    if (event.type === "run.start") holdMemoryDown();
    show(event);
  };
  await interruptible(async (signal) => {
    const result = await start({ signal, onEvent, review: createReviewer({ signal, alone }) }).finally(close);
    const store = await runtime.store();
    if (flags.json) {
      await printResultJson(result);
      const ending = describeEnding(result, (await store.run(result.runId)).header, screenOf(process.stderr), flags);
      if (ending) note(ending);
    } else {
      if (process.stdout.isTTY) print("");
      print(await describeResults(store, result, screenOf(process.stdout), flags));
    }
    process.exitCode = exitStatusOf(result, flags.minPass);
  }, log);
}

function exitStatusOf({ status, summary }: RunResult, minPass = 0): number {
  if (status === "interrupted") return ExitStatus.interrupted;
  if (status !== "finished" || summary.errored > 0) return ExitStatus.errored;
  const score = summary.passed / Math.max(summary.trials, 1);
  if (score >= minPass) return ExitStatus.done;
  note(`The score of ${formatPercent(score)} is below --min-pass ${minPass}.`);
  return ExitStatus.fellShort;
}
