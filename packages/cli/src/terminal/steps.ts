import { type JournalEvent, totalTokens, type TrialResult } from "@alidade/core";
import { counted, formatCost, formatDuration, type TranscriptEntry, transcriptOf } from "@alidade/core/reports";

import type { Paint } from "./output.js";
import { oneLine } from "./text.js";

const PREVIEW_LENGTH = 100;

const MARKS = {
  system: ["›", "dim"],
  user: ["›", "dim"],
  assistant: ["●", "magenta"],
  tool: ["→", "cyan"],
  lookup: ["→", "blue"],
  notice: ["·", "yellow"],
} as const;

export function isPrompt({ kind }: TranscriptEntry): boolean {
  return kind === "system" || kind === "user";
}

/** What one event adds to a transcript, while it is happening. */
export function stepOf(event: JournalEvent): TranscriptEntry | undefined {
  // Its own call follows at once.
  if (event.type === "tool.intent") return undefined;
  return transcriptOf([{ type: "trial.start" } as JournalEvent, event]).entries.findLast((entry) => !isPrompt(entry));
}

export function stepHeading(step: TranscriptEntry, paint: Paint, length = PREVIEW_LENGTH): string {
  const { kind, name, request, usage, ms, isError, path } = step;
  const [mark, colour] = MARKS[kind];
  const title = oneLine(`${name || kind} ${request ?? ""}`, length);
  const figures = [
    usage && counted(totalTokens(usage), "token"),
    ms !== undefined && formatDuration(ms),
    kind === "assistant" && path && `in ${oneLine(path)}`,
  ];
  const aside = figures.filter(Boolean).join(", ");
  return `${paint[isError ? "red" : colour](mark)} ${title}${aside && paint.dim(`  ${aside}`)}`;
}

export function stepLine(step: TranscriptEntry, paint: Paint): string {
  const preview = oneLine(step.text, PREVIEW_LENGTH);
  return stepHeading(step, paint) + (preview && `  ${step.isError ? paint.red(preview) : preview}`);
}

export function describeCost(cost: number | null): string {
  return cost === null ? "cost unknown" : formatCost(cost);
}

/** What a trial or one answer took. */
export function describeEffort({
  turns,
  usage,
  cost,
  ms,
}: Pick<TrialResult, "turns" | "usage" | "cost" | "ms">): string {
  return [counted(turns, "turn"), counted(totalTokens(usage), "token"), describeCost(cost), formatDuration(ms)].join(
    " · ",
  );
}
