import { dirname, resolve } from "node:path";

import type { Diagnostic } from "@alidade/dsl";
import { type EditedFile, type FileHost, Workspace } from "@alidade/dsl/spec";

import { checkLoneTasks } from "./check-paths.js";
import { createFileHost } from "./file-host.js";
import { isSpec, isTaskFile } from "./file-roles.js";
import { type AnalysisOptions, analyzeSpec, type SpecAnalysis } from "./load-program.js";
import type { LoadServices } from "./loaded-program.js";

export interface EditAnalysis extends EditedFile {
  /** Those in the file and, for a spec, those in its templates, server files and `.env`. */
  diagnostics: Diagnostic[];
}

/**
 * Checks the file at an absolute path, whose text is in `options.overlay`. No other task file is read, so that a
 * key press costs the same in a benchmark of any size. A file that is neither a spec nor tasks gets no diagnostics.
 */
export async function analyzeEditedFile(
  path: string,
  options: AnalysisOptions & { overlay: ReadonlyMap<string, string> },
  services: LoadServices,
): Promise<EditAnalysis> {
  const host = createFileHost(services.environment.cwd, options.overlay, options.overlayOnly);
  const file = new Workspace(host).add(path, options.overlay.get(path) ?? "");
  const result = (role: EditedFile["role"], diagnostics: Diagnostic[], spec?: SpecAnalysis): EditAnalysis => ({
    file,
    role,
    catalog: (spec ?? services).registry.catalog,
    definitions: spec?.definitions ?? [],
    diagnostics: role === "spec" ? diagnostics : diagnostics.filter((one) => one.file === file.name),
  });
  const analyze = (spec: string): Promise<SpecAnalysis> =>
    analyzeSpec(spec, { ...options, readsTaskFile: (listed) => listed === path }, services);

  if (isSpec(path, false, host)) {
    const spec = await analyze(path);
    return result("spec", spec.diagnostics, spec);
  }
  const isTasks = isTaskFile(path, host);
  if (!isTasks && !isBarelyBegun(file.text)) return result(undefined, []);

  const specs: SpecAnalysis[] = [];
  for (const candidate of specsAround(path, [...options.overlay.keys()], host)) {
    const spec = await analyze(candidate);
    if (spec.paths.has(path)) return result("tasks", spec.diagnostics, spec);
    specs.push(spec);
  }
  if (!isTasks) return result(undefined, []);
  const lone = new Workspace(host);
  const nearest = await checkLoneTasks(path, lone, specs, options, services);
  return result("tasks", lone.diagnostics, nearest);
}

/** Such a file is a task only if a spec lists it. */
function isBarelyBegun(text: string): boolean {
  return text.length < 200 || /\b(question|category)["']? *:/.test(text);
}

/** The specs beside a file and above it, nearest first and no higher than the working directory; then the open ones. */
function* specsAround(path: string, open: readonly string[], host: FileHost): Generator<string> {
  const candidates = new Set<string>();
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    for (const name of host.glob("*.{yaml,yml}", folder)) candidates.add(resolve(folder, name));
    if (folder === host.cwd || folder === dirname(folder)) break;
  }
  for (const candidate of new Set([...candidates, ...open])) if (isSpec(candidate, false, host)) yield candidate;
}
