import type { CheckResult, TrialResult } from "../../journal/results.js";
import { totalTokens } from "../../model/messages.js";
import { reasonOf } from "../content.js";
import { clip, counted, formatCost, formatCount, formatDuration } from "../format.js";
import { type Markup, markup } from "../markup.js";
import type { TimelineRow } from "../timeline.js";
import { isShownImage, type Transcript, type TranscriptEntry } from "../transcript.js";

const LONGEST_TEXT = 20_000;
const LONGEST_PREVIEW = 160;
/** Longer text starts folded. */
const LONGEST_UNFOLDED = 1200;
const LARGEST_IMAGE = 500_000;
const DEEPEST_INDENT = 8;

function block(text: string): Markup {
  const rest = text.length - LONGEST_TEXT;
  const note = rest > 0 && markup`<p class="muted">${formatCount(rest)} more characters are in the store.</p>`;
  // A browser drops the first line break of a <pre>.
  return markup`<pre>\n${clip(text, LONGEST_TEXT)}</pre>${note}`;
}

function folded(label: string, text: string): Markup {
  return markup`<details><summary class="muted">${label}</summary>${block(text)}</details>`;
}

function checkOf({ status, desc, func, op, reason, expected, got }: CheckResult): Markup {
  const values = Object.entries({ expected, got }).map(
    ([label, value]) =>
      value !== undefined && markup`<div class="muted">${label} <code>${clip(value, LONGEST_UNFOLDED)}</code></div>`,
  );
  return markup`<li><b class="status ${status}">${status}</b><div>${desc && markup`${desc} `}<code>${func} ${op}</code>
    ${reason && markup`<div>${clip(reason, LONGEST_TEXT)}</div>`}${values}</div></li>`;
}

function imageOf({ mediaType, data }: NonNullable<TranscriptEntry["images"]>[number]): Markup | false {
  const isShown = isShownImage({ mediaType }) && data.length <= LARGEST_IMAGE;
  return isShown && markup`<img alt="An image from the tool" src="data:${mediaType};base64,${data}">`;
}

function entryOf({
  kind,
  name,
  text,
  isError,
  path,
  ms,
  request,
  reasoning,
  toolCalls = [],
  usage,
  images,
}: TranscriptEntry): Markup {
  const facts = [name, path, ms !== undefined && formatDuration(ms), usage && counted(totalTokens(usage), "token")];
  const isFolded = kind === "system" || text.length > LONGEST_UNFOLDED;
  const calls =
    toolCalls.length > 0 && markup`<p class="muted">Calls ${toolCalls.map((call) => call.name).join(", ")}</p>`;
  return markup`<li class="${kind}${isError && " fault"}"><p><b>${kind}</b> <span class="muted">${facts.filter(Boolean).join(" · ")}</span></p>
    ${reasoning && folded("Reasoning", reasoning)}${request && markup`<p><code>${clip(request, LONGEST_TEXT)}</code></p>`}
    ${text && (isFolded ? folded(clip(text, LONGEST_PREVIEW), text) : block(text))}${images?.map(imageOf)}${calls}</li>`;
}

function timelineOf(rows: TimelineRow[]): Markup {
  const length = rows.reduce((latest, { start, ms }) => Math.max(latest, start + ms), 1);
  const lines = rows.map(({ kind, name, depth, start, ms, isError }) => {
    const width = Math.max((ms / length) * 100, 0.4);
    const x = Math.min((start / length) * 100, 100 - width);
    return markup`<span>${"\u2003".repeat(Math.min(depth, DEEPEST_INDENT))}<span class="muted">${kind}</span> ${name}</span>
      <svg height="10"><rect class="${isError ? "fault" : "bar"}" x="${x}%" width="${width}%" height="10" rx="2"/></svg>
      <span class="muted">${formatDuration(ms)}</span>`;
  });
  return markup`<h3>Timeline</h3><div class="timeline">${lines}</div>`;
}

export function transcriptView({ entries, timeline, tries }: Transcript): Markup {
  const retried = tries > 1 && markup`<p class="muted">This is the last of ${tries} tries.</p>`;
  return markup`${entries.length > 0 && markup`<h3>Transcript</h3>${retried}<ol class="transcript">${entries.map(entryOf)}</ol>`}
    ${timeline.length > 0 && timelineOf(timeline)}`;
}

/** What the page's script filters by. */
export function filterAttributes({ status, agent, category, benchmark }: TrialResult): Markup {
  return markup`data-status="${status}" data-agent="${agent}" data-category="${category}" data-benchmark="${benchmark}"`;
}

export interface TrialParts {
  /** Tells it from the other trials of its task. */
  label: string;
  question: string;
  transcript: Markup;
}

export function trialView(trial: TrialResult, { label, question, transcript }: TrialParts): Markup {
  const { status, task, answer, checks, error, stop } = trial;
  const facts = [
    trial.category,
    stop,
    counted(trial.turns, "turn"),
    counted(totalTokens(trial.usage), "token"),
    `cost ${formatCost(trial.cost)}`,
  ];
  return markup`<details class="trial" ${filterAttributes(trial)}><summary><b class="status ${status}">${status}</b>
    <span class="task">${task} <span class="muted">${label}</span></span>
    <span class="preview muted">${clip(reasonOf(trial) || (answer ?? ""), LONGEST_PREVIEW)}</span>
    <span class="muted">${formatDuration(trial.ms)}</span></summary>
    <div><p class="muted">${facts.filter(Boolean).join(" · ")}</p>
    ${question && markup`<h3>Question</h3>${block(question)}`}${answer !== null && markup`<h3>Answer</h3>${block(answer)}`}
    ${error && markup`<h3>Error: ${error.code}</h3>${block(error.message)}`}
    ${checks.length > 0 && markup`<h3>Checks</h3><ul class="checks">${checks.map(checkOf)}</ul>`}${transcript}</div></details>`;
}
