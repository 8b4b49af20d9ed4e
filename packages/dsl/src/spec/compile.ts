import { compileBenchmarks } from "./benchmarks.js";
import type { Context, Definition, Reference } from "./context.js";
import { declare } from "./declare.js";
import { wrapperDocumentSchema } from "./document-schemas.js";
import { findMain, Namespace } from "./link.js";
import { lower } from "./lower.js";
import type { ParsedSpec } from "./parse.js";
import type { Program } from "./program.js";
import { type DeclaredServer, reviewServer } from "./servers/server-declaration.js";
import { readServerFile } from "./servers/server-file.js";
import { maskSecrets } from "./source/masking.js";
import type { Site } from "./source/site.js";
import type { SourceFile } from "./source/source-file.js";
import { compileTask } from "./tasks/task.js";
import { readTaskFile } from "./tasks/task-file.js";
import { checkTemplates } from "./templates.js";
import { read } from "./values/read.js";

export interface CompileOptions {
  /** Absolute paths of `server_list.json` or `mcpServers` files. A later one overrides an earlier one. */
  serverFiles?: readonly string[];
  withoutTasks?: boolean;
}

export interface CompiledSpec {
  /** Absent when the workspace holds an error. */
  program: Program | undefined;
  /** For editors: every declared name, and every use of one, even in a spec with mistakes. */
  definitions: Definition[];
  references: Reference[];
}

/** The phases after parsing: declare, link, check the tasks, and lower. Mistakes go to the workspace. */
export async function compileSpec(
  spec: ParsedSpec,
  context: Context,
  options: CompileOptions = {},
): Promise<CompiledSpec> {
  const { workspace } = context;
  const sitesOf = (kind: string): Site[] => spec.documents.filter((one) => one.kind === kind).map(({ site }) => site);

  const declared = declare(spec.documents, context);
  const names = new Namespace(context);
  for (const definition of declared.definitions) names.define(definition);
  const fromFiles = readServerFiles(options.serverFiles ?? [], names, context);
  const wrapper = readWrapper(sitesOf("wrapper"), context);
  const main = findMain(declared.agents);
  // An agent whose type is unknown may be the one that a benchmark means, which is then no second mistake.
  const typed = new Set(declared.agents.map(({ name }) => name));
  const meant = main ?? declared.definitions.find(({ kind, name }) => kind === "agent" && !typed.has(name))?.name;
  const benchmarks = options.withoutTasks ? [] : await compileBenchmarks(sitesOf("benchmark"), meant, context);

  for (const reference of context.references) {
    const isExcused = spec.lostNames.has(reference.name) || (reference.kind === "server" && !fromFiles.isComplete);
    if (!isExcused && !names.resolves(reference)) names.reportUnresolved(reference);
  }
  const servers = new Map(
    [...fromFiles.servers, ...declared.servers].map((server) => [server.declaration.name, server]),
  );
  const used = new Set(context.references.filter(({ kind }) => kind === "server").map(({ name }) => name));
  for (const [name, server] of servers) if (used.has(name) || declared.servers.includes(server)) reviewServer(server);
  const agents = lower(declared.agents, names, context);

  await checkTemplates(context);
  for (const name of [spec.file.name, ...(options.serverFiles ?? []).map((path) => workspace.host.nameOf(path))]) {
    const text = workspace.sources.get(name);
    if (text) workspace.sources.set(name, maskSecrets(text, context.secrets.values()));
  }

  const index = { definitions: names.definitions, references: context.references };
  if (workspace.errorCount > 0) return { ...index, program: undefined };
  const program: Program = {
    file: spec.file.name,
    directory: context.directory,
    plugins: spec.plugins.map(({ specifier }) => specifier),
    llms: new Map(declared.llms.map((llm) => [llm.name, llm])),
    agents,
    servers: new Map([...servers].map(([name, { declaration }]) => [name, declaration])),
    benchmarks,
    allowedTools: context.allowedTools,
    ...(wrapper && { wrapper }),
    ...(main !== undefined && { main }),
    secrets: context.secrets,
    warnings: workspace.diagnostics,
  };
  return { ...index, program };
}

/** Checks a task file that no spec lists. A spec may yet declare its servers and llms, so those are not errors. */
export async function checkTaskFile(file: SourceFile, context: Context, options: CompileOptions = {}): Promise<void> {
  const names = new Namespace(context);
  readServerFiles(options.serverFiles ?? [], names, context);
  for (const source of readTaskFile(file)) await compileTask(source, file.name, context);
  await checkTemplates(context);
  for (const reference of context.references) {
    if (reference.kind !== "server" || names.resolves(reference)) continue;
    names.reportUnresolved(reference, "warning");
  }
}

function readServerFiles(
  paths: readonly string[],
  names: Namespace,
  context: Context,
): { servers: DeclaredServer[]; isComplete: boolean } {
  const files = paths.map((path) => {
    const file = context.workspace.open(path);
    return file && readServerFile(file, context);
  });
  for (const definition of files.toReversed().flatMap((file) => file?.definitions ?? [])) {
    if (!names.find(definition)) names.define(definition);
  }
  return { servers: files.flatMap((file) => file?.servers ?? []), isComplete: !files.includes(undefined) };
}

function readWrapper([first, ...others]: readonly Site[], context: Context): Program["wrapper"] {
  for (const other of others) other.warn("duplicate-wrapper", "Only the first wrapper applies.", "key");
  if (!first) return undefined;
  const { value, references } = read(first, wrapperDocumentSchema, context);
  for (const reference of references) context.references.push(reference);
  if (!value) return undefined;
  const { name, ...wrapper } = value;
  return wrapper;
}
