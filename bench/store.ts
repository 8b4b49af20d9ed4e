// Times the store and its readers on one large run: npx tsx bench/store.ts [trials] [postgres URL]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { compareRuns, openStore, summarizeRun } from "@alidade/core";
import { REPORT_FORMATS, writeReport } from "@alidade/core/reports";

import { appendRun } from "./stored-run.js";

const trials = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), "alidade-bench-"));
const store = await openStore(process.argv[3] ?? join(folder, "bench.db"));
const runId = `bench-${Date.now()}`;

async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  const figures = [performance.now() - startedAt, (user + system) / 1000, process.memoryUsage.rss() / 2 ** 20];
  console.log(`| ${name} | ${figures.map(Math.round).join(" | ")} |`);
}

console.log(`| ${trials} trials | Wall ms | CPU ms | Resident MB |\n| --- | --- | --- | --- |`);
await measure("append", () => appendRun(store, runId, trials));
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
