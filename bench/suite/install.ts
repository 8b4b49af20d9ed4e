import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

import { inRepository } from "./measure.js";

/** Outside the checkout, so that no peer's dependency can reach ours. */
export const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "alidade-bench");

const NODE_PEERS = {
  promptfoo: ["promptfoo@0.126.0"],
  vercel: ["ai@7.1.21", "@ai-sdk/openai@4.0.145", "@ai-sdk/mcp@2.0.108"],
};
const PYTHON_PEERS = {
  mcpuniverse: ["mcpuniverse==1.1.3"],
  inspect: ["inspect-ai==0.3.299", "openai", "mcp"],
};

function installOnce(name: string, install: (run: (command: string, ...args: string[]) => void) => void): void {
  const cwd = join(PEERS, name);
  if (existsSync(join(cwd, "installed"))) return;
  console.error(`Installing ${name} in ${cwd}`);
  mkdirSync(cwd, { recursive: true });
  install((command, ...args) => execFileSync(command, args, { cwd, stdio: ["ignore", "ignore", "inherit"] }));
  writeFileSync(join(cwd, "installed"), "");
}

export function installPeers(): void {
  for (const [name, packages] of Object.entries(NODE_PEERS)) {
    installOnce(name, (run) => run("npm", "install", "--prefix", ".", "--loglevel=error", ...packages));
  }
  for (const [name, packages] of Object.entries(PYTHON_PEERS)) {
    installOnce(name, (run) => {
      run("python3", "-m", "venv", "venv");
      run("venv/bin/python", "-m", "pip", "install", "--quiet", ...packages);
    });
  }
  cpSync(new URL("../peers/vercel.mjs", import.meta.url), join(PEERS, "vercel/vercel.mjs"));
}

/** Installs our packages as a user would, from tarballs, so that their size can be measured. */
export function installOurselves(): void {
  const cwd = join(PEERS, "alidade");
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  execFileSync("npm", ["pack", "--workspaces", "--ignore-scripts", "--silent", "--pack-destination", cwd], {
    cwd: inRepository(""),
  });
  execFileSync("npm", ["install", "--prefix", ".", "--silent", ...readdirSync(cwd).map((name) => `./${name}`)], {
    cwd,
  });
}
