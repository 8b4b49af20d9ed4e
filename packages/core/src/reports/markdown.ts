import type { Status } from "../journal/results.js";
import { summarizeRun } from "../statistics/summary.js";
import type { RunRecord, Store } from "../store/store.js";
import { agentsOf, caveatsOf, figuresOf, METHOD, reasonOf, type Table, tablesOf, titleOf } from "./content.js";
import { clip, formatCount, formatTime, printable } from "./format.js";

/** These keep the report within the 1 MiB that GitHub shows as a job summary. */
const MOST_TRIALS_LISTED = 200;
const LONGEST_CELL = 200;

/** An underscore inside a word and a dollar sign before a number are already plain text. */
function escape(text: string): string {
  return printable(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<|~&]|\$(?!\d)|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&");
}

function tableOf({ title, columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.map(escape).join(" | ")} |\n`;
  return `\n## ${title}\n\n${line(columns)}${line(columns.map(() => "---"))}${rows.map(line).join("")}`;
}

async function trialsOf(store: Store, run: RunRecord, status: Status, title: string): Promise<string> {
  const { items, total } = await store.trialPage(run.id, { status, limit: MOST_TRIALS_LISTED });
  if (total === 0) return "";
  const hasAgents = run.header.agents.length > 1;
  const hasReason = status !== "passed";
  const table = tableOf({
    title,
    columns: [
      "Task",
      ...(hasAgents ? ["Agent"] : []),
      "Attempt",
      "Checks",
      "Turns",
      "Answer",
      ...(hasReason ? ["Why"] : []),
    ],
    rows: items.map((trial) => [
      trial.task,
      ...(hasAgents ? [trial.agent] : []),
      String(trial.attempt),
      `${trial.checks.filter((check) => check.status === "passed").length} of ${trial.checks.length}`,
      String(trial.turns),
      clip(trial.answer ?? "", LONGEST_CELL),
      ...(hasReason ? [clip(reasonOf(trial), LONGEST_CELL)] : []),
    ]),
  });
  const rest = total - items.length;
  return rest > 0 ? `${table}\nThe HTML, CSV and JSON reports list the other ${formatCount(rest)}.\n` : table;
}

export async function* markdownReport(store: Store, runId: string): AsyncIterable<string> {
  const summary = await summarizeRun(store, runId);
  const { run } = summary;
  yield `# ${escape(titleOf(run))}\n\n`;
  yield `Run ${escape(run.id)} of ${escape(agentsOf(run))}, started ${formatTime(run.startedAt)}.\n`;
  for (const caveat of caveatsOf(run)) yield `\n> **Note:** ${escape(caveat)}\n`;
  const rows = figuresOf(summary).map(({ label, value, detail }) => [label, value, detail]);
  yield `${tableOf({ title: "Score", columns: ["Figure", "Value", "Detail"], rows })}\n${METHOD}\n`;
  yield* tablesOf(summary).map(tableOf);
  yield await trialsOf(store, run, "errored", "Errored trials");
  yield await trialsOf(store, run, "failed", "Failed trials");
  yield await trialsOf(store, run, "passed", "Passed trials");
}
