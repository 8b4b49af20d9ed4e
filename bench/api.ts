// Times the API of the built `alidade serve` on a large store: npx tsx bench/api.ts [trials] [postgres URL]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { openStore } from "@alidade/core";

import { appendRun } from "./stored-run.js";

const SMALL_RUNS = 200;
const trials = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), "alidade-bench-"));
const location = process.argv[3] ?? join(folder, "bench.db");
const [large, tenth] = [`large-${Date.now()}`, `tenth-${Date.now()}`];

const store = await openStore(location);
for (let index = 0; index < SMALL_RUNS; index++) await appendRun(store, `${index}-${large}`, 10);
await appendRun(store, tenth, trials / 10);
await appendRun(store, large, trials);
const [lastTrial] = (await store.trialPage(large, { offset: trials - 1 })).items;
const { cursor } = await store.run(large);

const command = fileURLToPath(new URL("../packages/cli/bin/alidade.js", import.meta.url));
const server = spawn(process.execPath, [command, "serve", "--port", "0", "--store", location], {
  cwd: folder,
  stdio: ["ignore", "pipe", "ignore"],
});
const link = new URL(String((await once(server.stdout, "data"))[0]));
const headers = { authorization: `Bearer ${link.hash.replace("#token=", "")}`, "content-type": "application/json" };

/** Milliseconds until the last byte. */
async function time(path: string, body?: object): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(new URL(`/api${path}`, link), {
    headers,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  const text = await response.text();
  if (!response.ok || text.startsWith('{"valid":false')) throw new Error(text);
  return performance.now() - startedAt;
}

function report(name: string, samples: number[]): void {
  const sorted = samples.toSorted((a, b) => a - b);
  const figures = [samples[0], ...[0.5, 0.95].map((share) => sorted[Math.floor(share * samples.length)])];
  console.log(`| ${name} | ${samples.length} | ${figures.map((ms) => ms?.toFixed(1)).join(" | ")} |`);
}

async function measure(name: string, count: number, request: () => Promise<number>): Promise<void> {
  const samples: number[] = [];
  while (samples.length < count) samples.push(await request());
  report(name, samples);
}

function specWith(tasks: number): object {
  const spec = `kind: llm\nspec: {name: model, type: scripted}\n---\nkind: agent\nspec: {name: solver, type: function-call, config: {llm: model}}
---\nkind: benchmark\nspec: {tasks: [tasks.jsonl]}`;
  const lines = Array.from({ length: tasks }, (_, index) =>
    JSON.stringify({ question: `${index}?`, evaluators: [{ func: "json -> get(n)", op: "=", value: index }] }),
  );
  return { spec: "bench.yaml", files: { "bench.yaml": spec, "tasks.jsonl": lines.join("\n") } };
}

try {
  console.log(
    `| Request, on a run of ${trials} trials | Times | First ms | Median ms | p95 ms |\n| --- | --- | --- | --- | --- |`,
  );
  const run = `/runs/${large}`;
  const quick = {
    "list 50 runs": "/runs",
    "one run": run,
    "first 50 trials": `${run}/trials`,
    "last 50 trials": `${run}/trials?offset=${trials - 50}`,
    "filter by status and category": `${run}/trials?status=failed&category=category+3`,
    "search text": `${run}/trials?text=9999`,
    "one trial": `${run}/trials/${lastTrial?.id}`,
    "reconnect for 100 events": `${run}/events?after=${cursor - 100}`,
    "summary, a tenth of the trials": `/runs/${tenth}/summary`,
    summary: `${run}/summary`,
  };
  for (const [name, path] of Object.entries(quick)) await measure(name, 50, () => time(path));
  await measure("summary after one more trial", 5, async () => {
    if (lastTrial)
      await store.append(large, [
        { type: "trial.end", at: Date.now(), trial: lastTrial.id, path: "", result: lastTrial },
      ]);
    return time(`${run}/summary`);
  });
  await measure("compare, a tenth of the trials", 3, () => time(`/compare?a=${tenth}&b=${tenth}`));
  await measure("compare", 2, () => time(`/compare?a=${large}&b=${large}`));
  for (const tasks of [100, 1000, 10_000])
    await measure(`check ${tasks} tasks`, 5, () => time("/check", specWith(tasks)));

  const download = { isDone: false };
  const downloading = time(`${run}/report?format=csv`).finally(() => (download.isDone = true));
  const meanwhile: number[] = [];
  while (!download.isDone && meanwhile.length < 500) meanwhile.push(await time(run));
  report("CSV report", [await downloading]);
  report("one run, during that report", meanwhile);
} finally {
  server.kill();
  await Promise.all([once(server, "exit"), store.close()]);
  rmSync(folder, { recursive: true });
}
