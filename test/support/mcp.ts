import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { createServerPool, textOf } from "@alidade/core";
import { onTestFinished } from "vitest";

import { project, repositoryPath } from "./command.js";

export const SCRIPTED_SERVER = repositoryPath("test/support/mcp/scripted-server.mjs");
export const MODERN_SERVER = repositoryPath("test/support/mcp/modern-server.mjs");
export const EVERYTHING_SERVER = repositoryPath("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
export const FILESYSTEM_SERVER = repositoryPath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

export const nodeLaunch = (...args) => ({ transport: "stdio", command: process.execPath, args });
export const scriptedLaunch = (...quirks) => nodeLaunch(SCRIPTED_SERVER, ...quirks);

/** A plan for a launch, or with no `source` for the `definition` in `plan`. */
export function serverPlan(source, { plan, ...declared } = {}) {
  const name = plan?.name ?? "test";
  const directory = plan?.directory ?? repositoryPath();
  const declaration = source && { name, source, directory, variables: [], ...declared };
  return { name, declaration, directory, env: { PATH: process.env.PATH }, hasActions: false, ...plan };
}

/** Starts a server through the pool and closes it when the test ends. `trial()` opens a session as a runner would. */
export async function startServer(source, { pool, signal = new AbortController().signal, ...settings } = {}) {
  const notices = [];
  const notice = (code, message) => notices.push({ code, message });
  const plan = serverPlan(source, settings);
  const handle = await createServerPool({ fetch, cwd: project(), ...pool }).start(plan, { signal, notice });
  onTestFinished(() => handle.close());

  function trial(variables = () => plan.env) {
    const folder = project();
    const waits = [];
    const waiting = (wait) => (waits.push(wait), wait);
    const session = handle.open({ directory: () => folder, variables, notice, waiting });
    const call = (name, args = {}, ownSignal = signal) => session.callTool(name, args, ownSignal);
    const text = async (name, args) => textOf((await call(name, args)).content);
    return { folder, waits, call, text, tools: () => session.listTools(signal), close: () => session.close() };
  }
  return { handle, notices, trial };
}

/** A file for the scripted server's `log=` quirk, and a reader of its entries for one method. */
export function serverLog() {
  const path = join(project(), "log.jsonl");
  const entries = () => (existsSync(path) ? readFileSync(path, "utf8").trim().split("\n").map(JSON.parse) : []);
  return { path, quirk: `log=${path}`, of: (method) => entries().filter((entry) => entry.method === method) };
}

/** A process that has ended but that nothing has reaped yet counts as gone. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
