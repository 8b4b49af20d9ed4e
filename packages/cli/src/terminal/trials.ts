import {
  type CheckResult,
  type RunHeader,
  type Status,
  totalTokens,
  type TrialIdentity,
  type TrialResult,
} from "@alidade/core";
import { clip, counted, explainCheck, formatCost, formatCount, formatDuration } from "@alidade/core/reports";

import { paragraph, table } from "./layout.js";
import type { Paint, Screen } from "./output.js";
import { oneLine, printable } from "./text.js";

/** Past this many trials, a table lists only those that did not pass. */
const LONG_RUN = 50;
const REASON_LENGTH = 600;

export function paintStatus(status: Status, paint: Paint, text: string = status): string {
  return { passed: paint.green, failed: paint.red, errored: paint.yellow }[status](text);
}

export function statusMark(status: Status, paint: Paint): string {
  return paintStatus(status, paint, { passed: "✓", failed: "✗", errored: "!" }[status]);
}

export interface Naming {
  agents: boolean;
  benchmarks: boolean;
}

export function namingOf({ agents, benchmarks }: RunHeader): Naming {
  return { agents: agents.length > 1, benchmarks: benchmarks.length > 1 };
}

/** The task, and whatever else it takes to tell this trial from the others of its run. */
export function trialName({ benchmark, task, agent, attempt }: TrialIdentity, naming: Naming): string {
  const details = [naming.benchmarks && benchmark, naming.agents && agent, attempt > 1 && `attempt ${attempt}`];
  const shown = details.filter(Boolean).join(", ");
  return oneLine(shown ? `${task} (${shown})` : task);
}

export function checkName({ desc, func, op, expected = "" }: CheckResult): string {
  return oneLine(desc || `${func} ${op} ${expected}`);
}

/** Why a trial did not pass. Not yet printable. */
function reasonsOf({ status, stop, error, checks }: TrialResult): string[] {
  if (status === "passed") return [];
  if (error) return [error.message];
  const unmet = checks.filter((check) => check.status !== "passed");
  if (stop !== "answered") return [`${stop}: ${unmet[0]?.reason ?? "The agent gave no answer."}`];
  return unmet.map(explainCheck);
}

/** A row for each trial, and under it the reasons why it did not pass. */
export function trialTable(trials: readonly TrialResult[], naming: Naming, screen: Screen, full = false): string[] {
  const { paint } = screen;
  const listed = full || trials.length <= LONG_RUN ? trials : trials.filter(({ status }) => status !== "passed");
  const hasCost = listed.some(({ cost }) => cost);
  const [header = "", ...rows] = table(
    listed.map((trial) => [
      `${statusMark(trial.status, paint)} ${paintStatus(trial.status, paint)}`,
      trialName(trial, naming),
      `${trial.checks.filter(({ status }) => status === "passed").length}/${trial.checks.length}`,
      String(trial.turns),
      formatCount(totalTokens(trial.usage)),
      formatDuration(trial.ms),
      hasCost ? formatCost(trial.cost) : "",
    ]),
    screen,
    { header: ["", "Task", "Checks", "Turns", "Tokens", "Time", hasCost ? "Cost" : ""], alignRight: [2, 3, 4, 5, 6] },
  );
  const lines = listed.flatMap((trial, index) => [
    rows[index] ?? "",
    ...reasonsOf(trial).map((reason) =>
      // An error's lines are laid out to be read, as a replay's difference is.
      paint.dim(
        paragraph(
          full || trial.error
            ? printable(clip(reason, full ? Infinity : REASON_LENGTH))
            : oneLine(reason, REASON_LENGTH),
          screen,
          4,
        ),
      ),
    ),
  ]);
  const unlisted = trials.length - listed.length;
  return [
    ...(listed.length > 0 ? [header, ...lines] : []),
    ...(unlisted > 0 ? [paint.dim(`Not listed: ${counted(unlisted, "trial")} that passed.`)] : []),
  ];
}
