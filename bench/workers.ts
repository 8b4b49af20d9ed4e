// Trials per second on 1, 2 and 4 workers, with real Redis and Postgres and a model that takes 200 ms.
import { spawn } from "node:child_process";
import { once } from "node:events";

import { startPostgres, startRedis } from "../test/support/services.js";
import { openArena } from "./suite/arena.js";
import { alidade } from "./suite/contestants.js";
import { inFolder, inRepository, measureIn } from "./suite/measure.js";

const TRIALS = 1000;

const [arena, redis, postgres] = await Promise.all([openArena(), startRedis(), startPostgres()]);
arena.model.latency = 0.2;

async function trialsPerSecond(workers: number, atOnce: number): Promise<number> {
  const shared = ["--queue", redis.url, "--store", await postgres.createDatabase()];
  const job = alidade(...shared)(arena.suite(TRIALS));
  return inFolder(job.files, async (cwd) => {
    const args = [inRepository("packages/cli/bin/alidade.js"), "worker", "--concurrency", String(atOnce), ...shared];
    const children = Array.from({ length: workers }, () => spawn(process.execPath, args, { cwd, env: job.env }));
    try {
      await Promise.all(children.map(({ stderr }) => once(stderr, "data")));
      return TRIALS / (await measureIn(cwd, job)).wall;
    } finally {
      await Promise.all(children.filter((child) => child.kill()).map((child) => once(child, "exit")));
    }
  });
}

console.log("| Trials at once on each worker | 1 worker | 2 workers | 4 workers |\n|---|---|---|---|");
for (const atOnce of [16, 64]) {
  const rates: string[] = [];
  for (const workers of [1, 2, 4]) rates.push((await trialsPerSecond(workers, atOnce)).toFixed(0));
  console.log(`| ${atOnce} | ${rates.join(" | ")} |`);
}
arena.model.close();
await Promise.all([redis.stop(), postgres.stop()]);
