import { basename, join, resolve } from "node:path";

import { invalidInput } from "@alidade/core";

import type { InitPluginFlags } from "../commands/init.js";
import type { ServersFlag } from "../options.js";
import { benchmarkFiles, BENCHMARK_IGNORES } from "../scaffolds/benchmark-project.js";
import { type ImportedServers, importServers } from "../scaffolds/imported-servers.js";
import { hasTypes, PLUGIN_IGNORES, pluginFiles } from "../scaffolds/plugin-package.js";
import { writeProject } from "../scaffolds/write-project.js";
import { withRuntime } from "../runtime.js";
import { commandName } from "../terminal/command-name.js";
import { sections } from "../terminal/layout.js";
import { print } from "../terminal/output.js";
import { indent, printable, shellWord } from "../terminal/text.js";

const PACKAGE_NAME = /^(@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d._-]*$/;

export async function init(folder: string, flags: ServersFlag): Promise<void> {
  const servers = flags.servers && (await readServers(flags.servers, folder));
  const written = await writeProject(folder, benchmarkFiles(servers), BENCHMARK_IGNORES);
  const variables = [...(servers?.variables ?? [])];
  const unset = variables.filter(([, value]) => value === "").map(([name]) => name);
  const run = [commandName(), "run", join(folder, "benchmark.yaml")].map(shellWord).join(" ");
  report(folder, written, [
    variables.length > unset.length && "Whatever might be a secret went into .env, which git ignores.",
    unset.length > 0 && `Set these in .env: ${unset.join(", ")}.`,
    `Run it with a scripted model, then with a real one:\n  ${run}\n  ${run} --model openai/gpt-5`,
  ]);
}

export async function initPlugin(folder: string, flags: InitPluginFlags): Promise<void> {
  const name = flags.name ?? basename(resolve(folder)).toLowerCase().replaceAll(" ", "-");
  if (!PACKAGE_NAME.test(name)) {
    throw invalidInput("usage", `\`${name}\` cannot be a package's name. Give --name one such as alidade-plugin-mine.`);
  }
  report(folder, await writeProject(folder, pluginFiles(name, folder), PLUGIN_IGNORES), [
    !hasTypes() && "It needs Alidade's types: run `npm run build` in the Alidade checkout first.",
    `Build and test it:\n  cd ${shellWord(folder)}\n  npm install\n  npm test`,
  ]);
}

async function readServers(files: readonly string[], folder: string): Promise<ImportedServers> {
  const placeholder = { kind: "llm", spec: { name: "model", type: "scripted" } };
  const { servers } = await withRuntime({}, (runtime) =>
    runtime.load({ documents: [placeholder] }, { servers: files }),
  );
  if (servers.size === 0) throw invalidInput("no-servers", `There is no enabled server in ${files.join(" or ")}.`);
  return importServers([...servers.values()], resolve(folder));
}

function report(folder: string, written: readonly string[], remarks: readonly (string | false)[]): void {
  const list = `Wrote, in ${resolve(folder)}:\n${indent(written.join("\n"), 2)}`;
  print(printable(sections(list, ...remarks.filter((remark) => remark !== false))));
}
