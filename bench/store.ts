// Times the store and its readers on one large run: npx tsx bench/store.ts [trials] [postgres URL]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { compareRuns, type JournalEvent, openStore, summarizeRun, type TrialResult } from "@alidade/core";
import { REPORT_FORMATS, writeReport } from "@alidade/core/reports";

const TRIALS_PER_GROUP = 8;
const trials = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), "alidade-bench-"));
const store = await openStore(process.argv[3] ?? join(folder, "bench.db"));
const runId = `bench-${Date.now()}`;

/** A tool call and a verdict. */
function eventsOf(position: number): JournalEvent[] {
  const status = position % 3 === 0 ? "failed" : "passed";
  const result: TrialResult = {
    id: (Math.imul(position, 2654435761) >>> 0).toString(16),
    benchmark: "bench",
    agent: "solver",
    task: `tasks.jsonl#${position + 1}`,
    attempt: 1,
    category: `category ${position % 6}`,
    position,
    status,
    stop: "answered",
    answer: `{"total": ${position}}`,
    checks: [{ func: "json -> get(total)", op: "=", status, reason: "" }],
    error: null,
    usage: { input: 900, cachedInput: 0, output: 60, reasoning: 0 },
    cost: 0.002,
    turns: 2,
    callsPerTurn: [1],
    tools: { "calculator.calculate": { calls: 1, errors: 0, badArguments: 0, ms: 2, tokens: 3 } },
    ms: 800,
  };
  const place = { at: Date.now(), trial: result.id, path: "" };
  const call = {
    key: "k",
    ms: 2,
    call: 0,
    server: "calculator",
    tool: "calculate",
    arguments: { expression: "1 + 1" },
  };
  return [
    { ...place, type: "trial.start", identity: result, question: "What is the total?", directory: folder },
    { ...place, type: "tool", ...call, result: { content: [{ type: "text", text: "2" }], isError: false } },
    { ...place, type: "trial.end", result },
  ];
}

async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  const figures = [performance.now() - startedAt, (user + system) / 1000, process.memoryUsage.rss() / 2 ** 20];
  console.log(`| ${name} | ${figures.map(Math.round).join(" | ")} |`);
}

async function append(): Promise<void> {
  const header = { invocation: { cwd: folder, specs: [] }, benchmarks: [], agents: [], notes: [], planned: trials };
  const provenance = { alidade: "", llms: {}, agents: {}, benchmarks: {}, tasks: {}, plugins: {}, servers: {} };
  await store.append(runId, [{ type: "run.start", at: Date.now(), header: { mode: "live", ...header }, provenance }]);
  for (let first = 0; first < trials; first += TRIALS_PER_GROUP) {
    const size = Math.min(TRIALS_PER_GROUP, trials - first);
    await store.append(runId, Array.from({ length: size }, (_, index) => eventsOf(first + index)).flat());
  }
}

console.log(`| ${trials} trials | Wall ms | CPU ms | Resident MB |\n| --- | --- | --- | --- |`);
await measure("append", append);
await measure("list runs", () => store.runs());
await measure("last page", () => store.trialPage(runId, { offset: trials - 50 }));
await measure("filter", () => store.trialPage(runId, { status: "failed", category: "category 3" }));
await measure("search", () => store.trialPage(runId, { text: "9999" }));
await measure("summarize", () => summarizeRun(store, runId));
await measure("compare", () => compareRuns(store, runId, runId));
for (const format of REPORT_FORMATS) {
  await measure(`report ${format}`, async () => {
    for await (const chunk of writeReport(store, runId, format)) void chunk;
  });
}
await measure("delete", () => store.deleteRun(runId));
await store.close();
rmSync(folder, { recursive: true });
