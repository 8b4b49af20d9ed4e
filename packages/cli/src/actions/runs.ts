import { invalidInput, type RunRecord, type Store, withTrueStatus } from "@alidade/core";
import { counted, formatCost, formatPercent, formatTime } from "@alidade/core/reports";

import type { DeleteRunsFlags, ListRunsFlags } from "../commands/runs.js";
import { withStore } from "../stored-runs.js";
import { table } from "../terminal/layout.js";
import { note, print, printJson, screenOf } from "../terminal/output.js";
import { oneLine } from "../terminal/text.js";

const NAMES_LENGTH = 32;
const PAGE_SIZE = 200;

export async function listRuns(flags: ListRunsFlags): Promise<void> {
  const { items, total } = await withStore(flags, async (store) => {
    const page = await store.runs({ limit: flags.limit });
    return { ...page, items: await Promise.all(page.items.map((run) => withTrueStatus(store, run))) };
  });
  if (flags.json) return printJson({ runs: items, total });
  if (total === 0) return note("This store has no runs. Start one with `alidade run`, or name another with --store.");
  print(runTable(items));
  if (total > items.length) note(`The newest ${items.length} of ${counted(total, "run")}; --limit lists more.`);
}

export async function deleteRuns(references: string[], flags: DeleteRunsFlags): Promise<void> {
  const { olderThan, dryRun } = flags;
  if (references.length > 0 === (olderThan !== undefined)) {
    throw invalidInput("usage", "Either name the runs to delete, or give --older-than AGE.");
  }
  await withStore(flags, async (store) => {
    // Every name is resolved first, so that a mistyped one deletes nothing and `last` keeps its meaning.
    const found = await (olderThan === undefined
      ? Promise.all(references.map((reference) => store.run(reference)))
      : runsBefore(store, Date.now() - olderThan));
    const runs = [...new Map(found.map((run) => [run.id, run])).values()];
    if (!dryRun) for (const { id } of runs) await store.deleteRun(id);
    if (flags.json) return printJson({ [dryRun ? "wouldDelete" : "deleted"]: runs.map(({ id }) => id) });
    if (runs.length > 0) print(runTable(runs));
    print(`${dryRun ? "Would delete" : "Deleted"} ${counted(runs.length, "run")}.`);
  });
}

async function runsBefore(store: Store, time: number): Promise<RunRecord[]> {
  const old: RunRecord[] = [];
  for (let offset = 0; ; offset += PAGE_SIZE) {
    const { items } = await store.runs({ offset, limit: PAGE_SIZE });
    old.push(...items.filter(({ updatedAt }) => updatedAt < time));
    if (items.length < PAGE_SIZE) return old;
  }
}

function runTable(runs: readonly RunRecord[]): string {
  const screen = screenOf(process.stdout);
  const { paint } = screen;
  const names = (list: string[]): string => oneLine([...new Set(list)].join(", "), NAMES_LENGTH);
  const rows = runs.map(({ id, startedAt, status, header, counts, spent }) => [
    id,
    formatTime(startedAt),
    [
      status === "finished" ? status : paint.yellow(status),
      ...(header.mode === "live" ? [] : [header.mode]),
      ...(counts.errored > 0 ? [paint.yellow(`${counts.errored} errored`)] : []),
    ].join(", "),
    `${counts.passed}/${counts.trials}`,
    counts.trials > 0 ? formatPercent(counts.passed / counts.trials) : "",
    formatCost(spent),
    names(header.benchmarks.map(({ name }) => name)),
    names(header.agents.flatMap(({ models }) => models)),
  ]);
  const header = ["Run", "Started", "Status", "Passed", "Score", "Cost", "Benchmarks", "Models"];
  return table(rows, screen, { header, alignRight: [3, 4, 5] }).join("\n");
}
