import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { afterAll } from "vitest";

import { repositoryPath } from "./command.js";

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export const PACKAGES = manifestOf(repositoryPath()).workspaces.map((path) => {
  const folder = repositoryPath(path);
  const manifest = manifestOf(folder);
  const entries = Object.keys(manifest.exports ?? {}).map((subpath) => manifest.name + subpath.slice(1));
  return { ...manifest, folder, entries };
});

export const tool = (name) => repositoryPath(`node_modules/.bin/${name}`);

/** Gives stdout. A failure's message holds both streams. */
export async function execute(command, args, cwd, env = {}) {
  // The test runner's own module paths would hide a package that is missing.
  const { NODE_PATH, ...inherited } = process.env;
  try {
    const options = { cwd, env: { ...inherited, ...env }, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** The registry is whichever npm's own config names. */
export const npm = (args, cwd, env) => execute("npm", [...args, "--no-audit", "--no-fund"], cwd, env);

/** Gives a function that makes folders outside the checkout. They are removed after the file's tests. */
export function scratchFolders() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "alidade-install-")));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (name, files = {}) => {
    mkdirSync(join(root, name), { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(root, name, file), text);
    return join(root, name);
  };
}

/** Packs the checkout as it is built, and gives the tarballs' paths. */
export async function pack(destination) {
  await npm(["pack", "--workspaces", "--ignore-scripts", "--pack-destination", destination], repositoryPath());
  return readdirSync(destination).map((name) => join(destination, name));
}
