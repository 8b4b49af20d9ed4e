import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { onTestFinished } from "vitest";

export const repositoryPath = (path = "") => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const ALIDADE = repositoryPath("packages/cli/bin/alidade.js");

/** A folder that holds `files` and is removed when the test ends. Values other than text are written as JSON. */
export function project(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "alidade-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/** Starts the built command with no inherited keys. Await it for its output, or use `child` while it runs. */
export function alidade(args, { cwd, env, input } = {}) {
  const { PATH, HOME } = process.env;
  const child = spawn(process.execPath, [ALIDADE, ...args], { cwd, env: { PATH, HOME, ...env } });
  if (input !== null) child.stdin.end(input);
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  const finished = new Promise((resolve) => {
    child.on("close", (status) => resolve({ status, stdout, stderr, json: () => JSON.parse(stdout) }));
  });
  return Object.assign(finished, { child });
}
