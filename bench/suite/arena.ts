import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { build } from "tsup";

import { chainTasks } from "./chain.js";
import type { Suite } from "./contestants.js";
import { PEERS } from "./install.js";
import { inRepository } from "./measure.js";
import { type ModelServer, startModelServer } from "./model-server.js";

export interface Arena {
  model: ModelServer;
  suite(tasks: number, shape?: { turns?: number; resultBytes?: number; extraTools?: number }): Suite;
}

/** Runs this script again in a network namespace that has only loopback, so that nothing can call out. Linux only. */
export function leaveTheNetwork(whileOnline: () => void): void {
  if (process.env.ALIDADE_BENCH_OFFLINE) return;
  whileOnline();
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, ALIDADE_BENCH_OFFLINE: "1" };
  execFileSync("unshare", ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again], {
    stdio: "inherit",
    env,
  });
  process.exit();
}

export async function openArena(): Promise<Arena> {
  const outDir = join(PEERS, "server");
  const entry = { "tool-server": inRepository("bench/suite/tool-server.ts") };
  await build({
    entry,
    outDir,
    format: "esm",
    target: "node20",
    outExtension: () => ({ js: ".mjs" }),
    config: false,
    silent: true,
  });
  const model = await startModelServer();
  return {
    model,
    suite: (tasks, { turns, resultBytes = 0, extraTools = 0 } = {}) => ({
      tasks: chainTasks(tasks, turns),
      modelUrl: model.url,
      server: {
        command: process.execPath,
        args: [join(outDir, "tool-server.mjs"), String(resultBytes), String(extraTools)],
      },
    }),
  };
}
