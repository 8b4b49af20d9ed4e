import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";

import { build } from "tsup";

import { chainTasks } from "./chain.js";
import type { Suite } from "./contestants.js";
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

/** Compiles a script, so that no loader is measured with it. Our packages resolve to their builds. */
export async function compileScript(path: string): Promise<string> {
  const outDir = inRepository(".cache/bench");
  await build({
    entry: [inRepository(path)],
    outDir,
    format: "esm",
    target: "node20",
    external: [/^@alidade\//],
    config: false,
    silent: true,
  });
  return join(outDir, `${basename(path, ".ts")}.js`);
}

export async function openArena(): Promise<Arena> {
  const toolServer = await compileScript("bench/suite/tool-server.ts");
  const model = await startModelServer();
  return {
    model,
    suite: (tasks, { turns, resultBytes = 0, extraTools = 0 } = {}) => ({
      tasks: chainTasks(tasks, turns),
      modelUrl: model.url,
      server: {
        command: process.execPath,
        args: [toolServer, String(resultBytes), String(extraTools)],
      },
    }),
  };
}
