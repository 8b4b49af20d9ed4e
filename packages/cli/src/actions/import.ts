import { createFetch, readEnvironment } from "@alidade/core";
import { counted } from "@alidade/core/reports";
import { type ImportResult, importTasks } from "@alidade/universe/import";

import type { ImportFlags } from "../commands/import.js";
import { interruptible } from "../interruption.js";
import { note, print, printJson } from "../terminal/output.js";
import { printable } from "../terminal/text.js";

export async function importSource(source: string, file: string | undefined, flags: ImportFlags): Promise<void> {
  const { json, server: servers, ...options } = flags;
  const { cwd, variables: env } = await readEnvironment(process.cwd(), process.env);
  const { fetch, close } = createFetch(env);
  const onDownload = (url: string): void => note(`Downloading ${printable(url)}`);
  const result = await interruptible((signal) =>
    importTasks({ source, file, servers, ...options }, { cwd, env, fetch, signal, onDownload }),
  ).finally(close);
  if (json) printJson(result);
  else print(printable(describe(result)));
}

function describe({ tasks, pattern, leftOut, notes }: ImportResult): string {
  return [
    `Imported ${counted(tasks, "task")}.`,
    ...leftOut.map(({ reason, ids }) => `Left out ${counted(ids.length, "question")} ${reason}.`),
    ...notes,
    `Name them in a benchmark:  tasks: [${JSON.stringify(pattern)}]`,
  ].join("\n");
}
