import { constants, copyFileSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

import { invalidInput } from "@alidade/core";

/** Nothing is ever overwritten. An empty folder holds nothing to lose. */
export function refuseIfTaken(name: string, path: string, kind: "file" | "folder"): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || (kind === "folder" && found.isDirectory() && readdirSync(path).length === 0)) return;
  throw invalidInput(
    "output-exists",
    `${name} already exists, and was left as it is. Remove it, or choose another with --out.`,
  );
}

/** Has `fill` write to a draft beside `path`, which takes its place only when whole. */
export async function publish(path: string, kind: "file" | "folder", fill: (draft: string) => void): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const holder = await mkdtemp(join(dirname(path), ".import-"));
  const draft = join(holder, "draft");
  try {
    if (kind === "folder") mkdirSync(draft);
    fill(draft);
    // Both fail if something has appeared there since the check.
    if (kind === "file") return copyFileSync(draft, path, constants.COPYFILE_EXCL);
    if (lstatSync(path, { throwIfNoEntry: false })) rmdirSync(path);
    renameSync(draft, path);
  } finally {
    await rm(holder, { recursive: true, force: true });
  }
}
