import type { CheckResult, JournalEvent, TrialResult } from "@alidade/core";
import { counted, type TranscriptEntry, transcriptOf } from "@alidade/core/reports";

import { labelled, paragraph, sections } from "./layout.js";
import type { Screen } from "./output.js";
import { describeEffort, isPrompt, stepHeading } from "./steps.js";
import { printable } from "./text.js";
import { checkName, type Naming, paintStatus, statusMark, trialName } from "./trials.js";

const EXCERPT = { lines: 12, characters: 1000 };

export interface TranscriptOptions {
  naming: Naming;
  /** Adds prompts and reasoning, and shortens nothing. */
  full: boolean;
  screen: Screen;
}

/** A trial's question, the steps of its last try, its answer and its checks. */
export function describeTranscript(
  trial: TrialResult,
  events: readonly JournalEvent[],
  options: TranscriptOptions,
): string {
  const { screen } = options;
  const { paint } = screen;
  const { question, tries, entries } = transcriptOf(events);
  const figures = [trial.stop, describeEffort(trial), ...(tries > 1 ? [`try ${tries}`] : [])];
  const name = paint.bold(trialName(trial, options.naming));
  return sections(
    [
      `${statusMark(trial.status, paint)} ${name} ${paintStatus(trial.status, paint)}`,
      paint.dim(`  ${printable(figures.join(" · "))}`),
    ],
    labelled([["Question", printable(question.trim())]], screen),
    entries.flatMap((step) => describeStep(step, options)),
    labelled(
      [
        ["Answer", trial.answer === null ? paint.dim("none") : printable(trial.answer.trim())],
        ...(trial.error ? [["Error", printable(trial.error.message)] as const] : []),
        ["Checks", trial.checks.map((check) => describeCheck(check, screen)).join("\n")],
      ],
      screen,
    ),
  );
}

function describeStep(step: TranscriptEntry, { full, screen }: TranscriptOptions): string[] {
  if (isPrompt(step) && !full) return [];
  const { paint } = screen;
  const lines = [`  ${stepHeading(step, paint, full ? Infinity : EXCERPT.characters)}`];
  if (full && step.reasoning) lines.push(paint.dim(paragraph(printable(step.reasoning.trim()), screen, 4)));
  const body = step.text.trim();
  const shown = full ? body : body.slice(0, EXCERPT.characters).split("\n", EXCERPT.lines).join("\n");
  if (shown) lines.push((step.isError ? paint.red : String)(paragraph(printable(shown), screen, 4)));
  if (shown.length < body.length) {
    lines.push(paint.dim(`    … ${counted(body.length - shown.length, "more character")}; --full shows them`));
  }
  return lines;
}

function describeCheck(check: CheckResult, { paint }: Screen): string {
  const reason = check.reason ? paint.dim(`: ${printable(check.reason)}`) : "";
  return `${statusMark(check.status, paint)} ${checkName(check)}${reason}`;
}
