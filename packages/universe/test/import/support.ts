import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { createFetch } from "@alidade/core";
import { importTasks } from "@alidade/universe/import";
import { project } from "#test/command.js";

/** Imports in a new folder that holds `files`, and reads back the tasks, or else gives the `error`. */
export async function imported(options, { files, env = {}, cwd = project(files) } = {}) {
  const { fetch, close } = createFetch({});
  try {
    const result = await importTasks(options, { cwd, env, fetch, signal: new AbortController().signal });
    const read = (path) => readFileSync(join(cwd, path), "utf8");
    const folder = dirname(result.pattern);
    const names = readdirSync(join(cwd, folder)).filter((name) => name.endsWith(".json"));
    const texts =
      names.length > 0 ? names.map((name) => read(join(folder, name))) : read(result.pattern).trim().split("\n");
    return { ...result, cwd, names, written: texts.map((text) => JSON.parse(text)) };
  } catch (error) {
    return { error, cwd };
  } finally {
    await close();
  }
}
