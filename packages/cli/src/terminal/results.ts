import { type RunHeader, type RunResult, type Store, summarizeRun } from "@alidade/core";
import { counted, inChunks, jsonWithTrials } from "@alidade/core/reports";

import { commandName } from "./command-name.js";
import { labelled, paragraph, sections } from "./layout.js";
import type { Screen } from "./output.js";
import { breakdowns, headline } from "./scores.js";
import { write } from "./streams.js";
import { printable, shellWord } from "./text.js";
import { namingOf, trialTable } from "./trials.js";

export interface ResultOptions {
  /** As given to `--store`, for the commands that are suggested. */
  store?: string | undefined;
  maxCost?: number | undefined;
  full?: boolean | undefined;
}

export async function printResultJson({ trials, ...head }: RunResult): Promise<void> {
  for await (const chunk of inChunks(jsonWithTrials(head, trials))) {
    if (!(await write(process.stdout, printable(chunk)))) return;
  }
}

/** The trials, then the scores, and last what a reader must know about them and can do next. */
export async function describeResults(
  store: Store,
  result: RunResult,
  screen: Screen,
  options: ResultOptions,
): Promise<string> {
  const summary = await summarizeRun(store, result.runId);
  const facts = [
    ...(result.trials.length > 0 ? headline(summary, screen) : []),
    ["Run", result.runId] as const,
    ...result.notes.map((text) => ["Note", screen.paint.yellow(printable(text))] as const),
  ];
  const failure = result.trials.find(({ status }) => status === "failed");
  const transcriptHint = failure && `See what happened: ${command(["show", result.runId, failure.task], options)}`;
  return sections(
    trialTable(result.trials, namingOf(summary.run.header), screen, options.full),
    ...breakdowns(summary, screen),
    labelled(facts, screen),
    describeEnding(result, summary.run.header, screen, options) || (transcriptHint && screen.paint.dim(transcriptHint)),
  );
}

/** Why a run is incomplete and how to go on with it. Empty when it is complete. */
export function describeEnding(result: RunResult, { mode }: RunHeader, screen: Screen, options: ResultOptions): string {
  const { status, error, planned, summary } = result;
  const progress = `${summary.passed + summary.failed} of ${counted(planned, "trial")} graded`;
  const account = {
    finished: "",
    running: `The run is still going: ${progress}.`,
    interrupted: `The run was interrupted with ${progress}.`,
    stopped: `The run stopped with ${progress}. ${printable(error?.message ?? "")}`.trim(),
  }[status];
  // What mends a server that never started is usually a change to the spec, after which a resume would refuse.
  const neverBegan = error?.code === "server-failed" && result.trials.length === 0;
  const canResume =
    !neverBegan && mode === "live" && options.store !== ":memory:" && (account !== "" || summary.errored > 0);
  const purpose = account ? "Resume it" : `Retry the ${counted(summary.errored, "errored trial")}`;
  return [
    account && screen.paint.yellow(paragraph(account, screen)),
    canResume && `${purpose}: ${screen.paint.bold(resumeCommand(result, options))}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A run does not remember its limit on cost, so a pasted command must carry it. */
function resumeCommand({ runId, error }: RunResult, options: ResultOptions): string {
  const limit = error?.code === "budget-spent" ? "USD" : options.maxCost?.toString();
  return command(["run", "--resume", runId, ...(limit ? ["--max-cost", limit] : [])], options);
}

function command(words: readonly string[], { store }: ResultOptions): string {
  // A URL may hold a password.
  const location = store === undefined ? [] : ["--store", store.includes("://") ? "URL" : store];
  return printable([commandName(), ...words, ...location].map(shellWord).join(" "));
}
