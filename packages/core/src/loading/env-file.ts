import { resolve } from "node:path";

import { DiagnosticError } from "@alidade/dsl";
import { Workspace } from "@alidade/dsl/spec";

import type { Environment, Variables } from "../environment.js";
import { createFileHost } from "./file-host.js";

/** `variables` over those of `.env` in `cwd`. Throws a `DiagnosticError` when that file cannot be read. */
export async function readEnvironment(cwd: string, variables: Variables): Promise<Environment> {
  const folder = resolve(cwd);
  const workspace = new Workspace(createFileHost(folder));
  const merged = await withEnvFile(folder, variables, workspace);
  if (workspace.errorCount > 0) throw new DiagnosticError(workspace.diagnostics);
  return { cwd: folder, variables: merged };
}

/** Its text is kept out of the workspace's sources, so that no code frame can show a key. */
export async function withEnvFile(folder: string, variables: Variables, workspace: Workspace): Promise<Variables> {
  const path = resolve(folder, ".env");
  // A Python environment is often a folder of that name.
  const file = workspace.host.kindOf(path) === "file" ? workspace.open(path) : undefined;
  if (!file) return variables;
  workspace.sources.delete(file.name);
  const { parse } = await import("dotenv");
  return { ...parse(file.text), ...Object.fromEntries(Object.entries(variables).filter(([, value]) => value)) };
}
