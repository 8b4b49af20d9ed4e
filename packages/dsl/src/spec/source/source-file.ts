import { type Location, type Problem, type Range, startOf } from "../../diagnostic.js";
import { createLocator } from "../../index.js";
import type { Workspace } from "./workspace.js";

export type FileFormat = "yaml" | "json" | "json-lines" | "text";

export function formatOf(path: string): FileFormat {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  if (/\.(jsonl|ndjson)$/i.test(path)) return "json-lines";
  return /\.jsonc?$/i.test(path) ? "json" : "text";
}

export class SourceFile {
  #locator: ((range: Range) => Location) | undefined;

  constructor(
    readonly path: string,
    readonly name: string,
    readonly text: string,
    readonly workspace: Workspace,
  ) {}

  locate(range: Range): Location {
    // Most tasks start their file, and need no table of lines.
    if (range.end === 0) return startOf(this.name);
    this.#locator ??= createLocator(this.name, this.text);
    return this.#locator(range);
  }

  error(range: Range, code: string, message: string, suggestion?: string): void {
    const problem: Problem = { severity: "error", code, message, ...(suggestion !== undefined && { suggestion }) };
    this.workspace.report(problem, this.locate(range));
  }
}

export const FILE_START: Range = { start: 0, end: 0 };
