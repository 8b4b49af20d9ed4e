import { closest } from "../index.js";
import type { Catalog, Signature } from "./catalog.js";
import type { ReferenceKind } from "./markers.js";
import type { AllowedTool } from "./program.js";
import type { ServerUse } from "./server-use.js";
import { type Site, withSuggestion } from "./source/site.js";
import type { SourceFile } from "./source/source-file.js";
import type { Workspace } from "./source/workspace.js";

/** A name that one document gives for another. */
export interface Reference {
  kind: ReferenceKind;
  name: string;
  site: Site;
}

/** A name that a document or a server file gives itself. `site` is the name. */
export interface Definition {
  kind: ReferenceKind;
  name: string;
  site: Site;
}

/** What a compilation is given. */
export interface CompileInputs {
  catalog: Catalog;
  /** A plugin failed to load, so a name that the catalog lacks may be right. */
  isCatalogIncomplete?: boolean;
  /** Asked about each task file that a benchmark lists, by absolute path. All are read by default. */
  readsTaskFile?: ((path: string) => boolean) | undefined;
  variables: Readonly<Record<string, string | undefined>>;
  /**
   * What ops receive when a task's examples run. Whatever in it would reach outside must call `refuse`, which
   * throws and leaves that check out.
   */
  exampleHost?: (
    task: { id: string; category: string; question: string; directory: string },
    refuse: () => never,
  ) => unknown;
  /** Why a prompt template does not parse, if it does not. Lines start at 1. */
  findTemplateError?: (text: string) => Promise<{ reason: string; line: number } | undefined>;
}

/** What the phases of one compilation share. */
export interface Context extends CompileInputs {
  workspace: Workspace;
  /** The spec's folder. */
  directory: string;
  references: Reference[];
  allowedTools: AllowedTool[];
  templates: { site: Site; text: string; file?: SourceFile | undefined }[];
  secrets: Map<string, string>;
  /** Each file and variable that a warning has already named. */
  warnedVariables: Set<string>;
}

export function createContext(workspace: Workspace, directory: string, inputs: CompileInputs): Context {
  return {
    ...inputs,
    workspace,
    directory,
    references: [],
    allowedTools: [],
    templates: [],
    secrets: new Map(),
    warnedVariables: new Set(),
  };
}

/** `site` is the list that `uses` was read from. */
export function noteAllowedTools(site: Site, uses: readonly ServerUse[], { allowedTools }: Context): void {
  for (const [index, { name, tools = [] }] of uses.entries()) {
    const list = site.below([index, "tools"]);
    tools.forEach((tool, place) => allowedTools.push({ server: name, tool, location: list.at(place).locate() }));
  }
}

/** The first of the spec's folder and the working directory that holds the file. */
export function findFile(path: string, { workspace: { host }, directory }: Context): string | undefined {
  return [directory, host.cwd].map((folder) => host.resolve(folder, path)).find((full) => host.kindOf(full) === "file");
}

export function namesOfType({ type, aliases = [] }: Signature): string[] {
  return [type, ...aliases];
}

export function findType<Type extends Signature>(types: readonly Type[], name: unknown): Type | undefined {
  return types.find((type) => namesOfType(type).includes(name as string));
}

export function reportUnknownType(site: Site, noun: string, types: readonly Signature[], context: Context): void {
  if (context.isCatalogIncomplete) return;
  const name = String(site.value);
  const own = types.map(({ type }) => type);
  const candidates = closest(name, own) === undefined ? types.flatMap(namesOfType) : own;
  const hint = withSuggestion(`There is no ${noun} type \`${name}\`.`, name, candidates, own);
  if (context.catalog.llms.length === 0) hint.message += " Give `createRuntime` the plugin `builtins`.";
  site.report({ severity: "error", code: "unknown-type", ...hint });
}
