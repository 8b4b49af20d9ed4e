import type { Counts, RunEvent, RunHeader, Status, TrialResult } from "@alidade/core";
import { counted, formatDuration } from "@alidade/core/reports";

import { canRedraw, type Footer, openFooter } from "./footer.js";
import { paragraph } from "./layout.js";
import { type Paint, screenOf } from "./output.js";
import { RunTally } from "./run-tally.js";
import { describeCost, stepLine, stepOf } from "./steps.js";
import { oneLine, printable } from "./text.js";
import { type Naming, namingOf, paintStatus, trialName } from "./trials.js";

const BAR_WIDTH = 30;
const STATUSES: readonly Status[] = ["passed", "failed", "errored"];

export interface Progress extends Footer {
  onEvent: (event: RunEvent) => void;
}

export interface ProgressOptions {
  verbose?: boolean | undefined;
  /** The counts of the run that is being resumed. */
  earlier?: Counts | undefined;
}

/** Shows a run on stderr: a live block on a terminal, and a line per trial in a pipe. */
export async function watchProgress({ verbose, earlier }: ProgressOptions): Promise<Progress> {
  const screen = screenOf(process.stderr);
  const { paint } = screen;
  const tally = new RunTally(earlier);
  const footer = await openFooter(() => liveBlock(tally, paint));
  const trialNames = new Map<string, string>();
  let naming: Naming = { agents: false, benchmarks: false };

  const warn = (message: string): void =>
    footer.log(paragraph(`${paint.yellow("note")}: ${printable(message)}`, screen));

  function onEvent(event: RunEvent): void {
    tally.add(event);
    if (event.type === "text") return;
    if (event.type === "run.start") {
      naming = namingOf(event.header);
      footer.log(paragraph(paint.dim(opening(event.runId, event.header, tally.done)), screen));
    } else if (event.trial === undefined) {
      if (event.type === "notice") warn(event.message);
    } else if (event.type === "trial.start") {
      if (verbose) trialNames.set(event.trial, trialName(event.identity, naming));
    } else if (event.type === "trial.end") {
      if (verbose || !canRedraw()) footer.log(trialLine(event.result, tally, naming, paint));
    } else if (verbose) {
      const step = stepOf(event);
      if (step) footer.log(`${paint.dim(trialNames.get(event.trial) ?? "")} ${stepLine(step, paint)}`);
    } else if (event.type === "notice" && event.code === "cleanup-failed") {
      // Something may be left in the outside world, which no score shows.
      warn(event.message);
    }
  }

  return { ...footer, onEvent };
}

function opening(runId: string, { planned, agents }: RunHeader, kept: number): string {
  const models = [...new Set(agents.flatMap((agent) => agent.models))].join(", ");
  const resumed = kept > 0 ? `, ${kept} already done` : "";
  return oneLine(`Run ${runId}: ${counted(planned, "trial")}${models && ` with ${models}`}${resumed}`);
}

function trialLine(result: TrialResult, { done, planned }: RunTally, naming: Naming, paint: Paint): string {
  const place = String(done).padStart(String(planned).length);
  return `[${place}/${planned}] ${paintStatus(result.status, paint, result.status.padEnd(7))} ${trialName(result, naming)}`;
}

function liveBlock(tally: RunTally, paint: Paint): string {
  if (tally.planned === 0) return paint.dim("Starting…");
  const remaining = tally.remainingMs(Date.now());
  const estimate = remaining === undefined ? "" : `  ETA ${formatDuration(Math.ceil(remaining / 1000) * 1000)}`;
  const counts = STATUSES.filter((status) => status !== "errored" || tally.counts.errored > 0).map((status) =>
    paintStatus(status, paint, `${tally.counts[status]} ${status}`),
  );
  const figures = [`${tally.running} running`, counted(tally.tokens, "token"), describeCost(tally.cost)];
  return `${bar(tally, paint)}  ${tally.done}/${tally.planned}${estimate}\n${[...counts, ...figures].join(paint.dim(" · "))}`;
}

function bar({ counts, planned }: RunTally, paint: Paint): string {
  let trials = 0;
  let drawn = 0;
  const segments = STATUSES.map((status) => {
    trials += counts[status];
    const cells = Math.floor((Math.min(trials, planned) / planned) * BAR_WIDTH) - drawn;
    drawn += cells;
    return paintStatus(status, paint, "█".repeat(cells));
  });
  return segments.join("") + paint.dim("░".repeat(BAR_WIDTH - drawn));
}
