import type { TrialResult } from "../journal/results.js";
import type { Store } from "../store/store.js";
import { reasonOf } from "./content.js";
import { printable } from "./format.js";

type Cell = string | number | null;

/** Without it, Excel reads UTF-8 as a legacy code page. */
const BYTE_ORDER_MARK = "\uFEFF";
const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;

const COLUMNS: Record<string, (trial: TrialResult) => Cell> = {
  benchmark: (trial) => trial.benchmark,
  agent: (trial) => trial.agent,
  category: (trial) => trial.category,
  task: (trial) => trial.task,
  attempt: (trial) => trial.attempt,
  status: (trial) => trial.status,
  stop: (trial) => trial.stop,
  answer: (trial) => trial.answer,
  reason: reasonOf,
  checks_passed: (trial) => trial.checks.filter(({ status }) => status === "passed").length,
  checks: (trial) => trial.checks.length,
  turns: (trial) => trial.turns,
  tool_calls: (trial) => Object.values(trial.tools).reduce((sum, { calls }) => sum + calls, 0),
  input_tokens: (trial) => trial.usage.input,
  cached_input_tokens: (trial) => trial.usage.cachedInput,
  output_tokens: (trial) => trial.usage.output,
  reasoning_tokens: (trial) => trial.usage.reasoning,
  cost_usd: (trial) => trial.cost && Number(trial.cost.toPrecision(12)),
  ms: (trial) => Math.round(trial.ms),
};

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function fieldOf(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = printable(FORMULA_START.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell);
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function lineOf(cells: Cell[]): string {
  return `${cells.map(fieldOf).join(",")}\r\n`;
}

export async function* csvReport(store: Store, runId: string): AsyncIterable<string> {
  const readers = Object.values(COLUMNS);
  yield BYTE_ORDER_MARK + lineOf(["run", ...Object.keys(COLUMNS)]);
  for await (const trial of store.trials(runId)) yield lineOf([runId, ...readers.map((read) => read(trial))]);
}
