import { dirname, resolve } from "node:path";

import {
  type CompiledSpec,
  type CompileInputs,
  compileSpec,
  createContext,
  FILE_START,
  type ParsedSpec,
  parseSpec,
  type SourceFile,
  toYaml,
  Workspace,
} from "@alidade/dsl/spec";

import { messageOf, toErrorRecord } from "../errors.js";
import type { Registry } from "../plugin/registry.js";
import { compileInputs } from "./compile-inputs.js";
import { withEnvFile } from "./env-file.js";
import { createFileHost } from "./file-host.js";
import type { LoadOptions, LoadResult, LoadServices, SpecSource } from "./loaded-program.js";
import { loadPlugin } from "./plugin-modules.js";

const UNTRUSTED =
  "Loading a plugin runs its code, so this one is not loaded and its names are not checked. To load it, start `alidade lsp` with `--trust` and this project's folder.";

/** What only an editor asks for. */
export interface AnalysisOptions extends LoadOptions, Pick<CompileInputs, "readsTaskFile"> {
  /** Whether the plugins that the spec at this path names may be imported, which runs them. They may by default. */
  trusts?: ((spec: string) => boolean) | undefined;
}

/** A load, with what an editor needs even when the spec has mistakes. */
export interface SpecAnalysis extends LoadResult, Omit<CompiledSpec, "program"> {
  /** Absent when the file cannot be read. */
  spec: ParsedSpec | undefined;
  /** With those of the spec's plugins that loaded. */
  registry: Registry;
  /** A plugin is missing from `registry`, so a name that it lacks may be right. */
  isCatalogIncomplete?: boolean;
  /** The absolute path of every file that was read. */
  paths: ReadonlySet<string>;
}

/** Compiles a spec, its tasks and its server files. Bad input gives diagnostics, and never throws. */
export async function loadProgram(
  source: SpecSource,
  options: LoadOptions,
  services: LoadServices,
): Promise<LoadResult> {
  const { program, diagnostics, sources } = await analyzeSpec(source, options, services);
  return { program, diagnostics, sources };
}

export async function analyzeSpec(
  source: SpecSource,
  options: AnalysisOptions,
  services: LoadServices,
): Promise<SpecAnalysis> {
  const { cwd, variables } = services.environment;
  const workspace = new Workspace(createFileHost(cwd, options.overlay, options.overlayOnly));
  const { sources, paths } = workspace;
  const file = openSpec(source, workspace);
  if (!file) {
    const { diagnostics } = workspace;
    return {
      diagnostics,
      sources,
      paths,
      registry: services.registry,
      spec: undefined,
      definitions: [],
      references: [],
    };
  }

  const directory = dirname(file.path);
  const env = await withEnvFile(directory, variables, workspace);
  const context = createContext(workspace, directory, compileInputs(services.registry, env));
  const spec = parseSpec(file, context);

  const { errorCount } = workspace;
  const withheld = options.trusts?.(file.path) === false ? spec.plugins : [];
  for (const { site } of withheld) site.warn("untrusted-plugin", UNTRUSTED);
  const load = options.loadPlugin ?? ((specifier: string) => loadPlugin(specifier, directory));
  const registry = withheld.length > 0 ? services.registry : await addPlugins(spec, services.registry, load);
  const isCatalogIncomplete = spec.hasLostPlugins || withheld.length > 0 || workspace.errorCount > errorCount;

  const serverFiles = options.servers?.map((path) => resolve(cwd, path)) ?? [];
  const { program, ...names } = await compileSpec(
    spec,
    { ...context, catalog: registry.catalog, isCatalogIncomplete, readsTaskFile: options.readsTaskFile },
    { serverFiles, withoutTasks: options.withoutTasks ?? false },
  );
  const diagnostics = program?.warnings ?? workspace.diagnostics;
  return {
    ...names,
    program: program && { ...program, registry, env, sources, serverFiles },
    diagnostics,
    sources,
    paths,
    registry,
    isCatalogIncomplete,
    spec,
  };
}

function openSpec(source: SpecSource, workspace: Workspace): SourceFile | undefined {
  const { cwd } = workspace.host;
  if (typeof source === "string") return workspace.open(resolve(cwd, source), "yaml");
  const path = resolve(cwd, source.file ?? "spec.yaml");
  if ("text" in source) return workspace.add(path, source.text);
  try {
    return workspace.add(path, toYaml(source.documents));
  } catch (error) {
    workspace.add(path, "").error(FILE_START, "not-a-document", `Documents must be plain data: ${messageOf(error)}`);
    return undefined;
  }
}

async function addPlugins(
  spec: ParsedSpec,
  base: Registry,
  load: NonNullable<LoadOptions["loadPlugin"]>,
): Promise<Registry> {
  let registry = base;
  for (const { specifier, site } of spec.plugins) {
    try {
      const plugin = await load(specifier);
      if (!registry.plugins.includes(plugin)) registry = registry.with([plugin]);
    } catch (error) {
      const { code, message } = toErrorRecord(error);
      site.error(code, message);
    }
  }
  return registry;
}
