import { appendFile, lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

import { invalidInput } from "@alidade/core";

/** Text by path, from the project's folder. */
export type ProjectFiles = Record<string, string>;

/** Writes nothing if any of the files exists. A `.gitignore` only gains lines. Returns the paths that it wrote. */
export async function writeProject(folder: string, files: ProjectFiles, ignores: readonly string[]): Promise<string[]> {
  const names = Object.keys(files);
  const taken = await Promise.all(names.map((name) => isTaken(join(folder, name))));
  const clashes = names.filter((_, index) => taken[index]).map((name) => join(folder, name));
  if (clashes.length > 0) {
    throw invalidInput(
      "file-exists",
      `Nothing was written: something is in the way of ${clashes.join(", ")}. Name a new folder.`,
    );
  }
  await mkdir(folder, { recursive: true });
  // First, so that no secret is ever on disk without being ignored.
  await ignore(join(folder, ".gitignore"), ignores);
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { flag: "wx", mode: name === ".env" ? 0o600 : 0o666 });
  }
  return [...names, ".gitignore"];
}

/** Also when a file stands where one of its folders should be. */
function isTaken(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code === "ENOTDIR",
  );
}

async function ignore(path: string, patterns: readonly string[]): Promise<void> {
  const text = (await isTaken(path)) ? await readFile(path, "utf8") : "";
  const lines = text.split(/\r?\n/);
  // An exception can undo any line above it.
  const inForce = lines.slice(lines.findLastIndex((line) => line.startsWith("!")) + 1);
  const missing = patterns.filter((pattern) => !inForce.includes(pattern));
  if (missing.length > 0) await appendFile(path, `${lines.at(-1) ? "\n" : ""}${missing.join("\n")}\n`);
}
