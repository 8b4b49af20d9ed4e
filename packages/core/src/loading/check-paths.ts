import { dirname, resolve, sep } from "node:path";

import { type Diagnostic, startOf } from "@alidade/dsl";
import { checkTaskFile, createContext, type FileHost, keyOf, Workspace } from "@alidade/dsl/spec";

import { compileInputs } from "./compile-inputs.js";
import { withEnvFile } from "./env-file.js";
import { createFileHost } from "./file-host.js";
import { isSpec, isTaskFile } from "./file-roles.js";
import { analyzeSpec, type SpecAnalysis } from "./load-program.js";
import type { LoadedProgram, LoadOptions, LoadServices } from "./loaded-program.js";

export interface PathsResult {
  /** Each once, though several specs may list one task. */
  diagnostics: Diagnostic[];
  sources: ReadonlyMap<string, string>;
  /** The specs that compiled. */
  programs: LoadedProgram[];
  /** The names of the specs, and of the task files that none of them lists. */
  checked: { specs: string[]; taskFiles: string[] };
}

/** Checks specs, task files, and those that folders hold. */
export async function checkPaths(
  paths: readonly string[],
  options: LoadOptions,
  services: LoadServices,
): Promise<PathsResult> {
  const { cwd } = services.environment;
  const host = createFileHost(cwd, options.overlay, options.overlayOnly);
  const lone = new Workspace(host);
  const named = new Set(paths.map((path) => resolve(cwd, path)));
  const folders = [...named].filter((path) => host.kindOf(path) === "folder");
  const files = new Set([...named].flatMap((path) => (folders.includes(path) ? filesIn(path, host) : path)));

  const analyses: SpecAnalysis[] = [];
  const specs = [...files].filter((path) => isSpec(path, named.has(path), host));
  for (const path of specs) analyses.push(await analyzeSpec(path, options, services));

  const reached = new Set(analyses.flatMap((analysis) => [...analysis.paths]));
  const taskFiles = [...files].filter((path) => !reached.has(path) && (named.has(path) || isTaskFile(path, host)));
  for (const path of taskFiles) await checkLoneTasks(path, lone, analyses, options, services);

  for (const folder of folders) {
    if ([...reached, ...taskFiles].some((path) => path.startsWith(folder.endsWith(sep) ? folder : folder + sep)))
      continue;
    const place = startOf(host.nameOf(folder));
    lone.report(
      { severity: "error", code: "nothing-to-check", message: "This folder holds no spec and no task file." },
      place,
    );
  }
  const results = [...analyses, lone];
  return {
    diagnostics: [
      ...new Map(results.flatMap(({ diagnostics }) => diagnostics).map((one) => [keyOf(one), one])).values(),
    ],
    sources: new Map(results.flatMap(({ sources }) => [...sources])),
    programs: analyses.flatMap(({ program }) => program ?? []),
    checked: { specs: specs.map((path) => host.nameOf(path)), taskFiles: taskFiles.map((path) => host.nameOf(path)) },
  };
}

function filesIn(folder: string, host: FileHost): string[] {
  return host.glob("**/*.{yaml,yml,json,jsonl,ndjson}", folder).map((path) => resolve(folder, path));
}

/** Its ops may come from the plugins of the nearest spec above it. Gives that spec. */
export async function checkLoneTasks(
  path: string,
  workspace: Workspace,
  analyses: readonly SpecAnalysis[],
  options: LoadOptions,
  services: LoadServices,
): Promise<SpecAnalysis | undefined> {
  const file = workspace.open(path);
  if (!file) return undefined;
  const folderOf = ({ spec }: SpecAnalysis): string => (spec ? dirname(spec.file.path) : path);
  const [nearest] = analyses
    .filter((analysis) => path.startsWith(folderOf(analysis) + sep))
    .sort((a, b) => folderOf(b).length - folderOf(a).length || b.registry.plugins.length - a.registry.plugins.length);
  const registry = nearest?.registry ?? services.registry;
  const { cwd, variables: inherited } = services.environment;
  const directory = nearest ? folderOf(nearest) : dirname(path);
  const variables = await withEnvFile(directory, inherited, workspace);
  const inputs = { ...compileInputs(registry, variables), isCatalogIncomplete: nearest?.isCatalogIncomplete ?? false };
  const context = createContext(workspace, directory, inputs);
  await checkTaskFile(file, context, { serverFiles: options.servers?.map((one) => resolve(cwd, one)) ?? [] });
  return nearest;
}
