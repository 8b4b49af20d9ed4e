import type { DiagnosticError } from "@alidade/dsl";

import { mistakeAt } from "./mistakes.js";

/** One record of a file, in any format. */
export class Row {
  constructor(
    readonly file: string,
    /** In a Parquet file, the row's number. */
    readonly line: number,
    private readonly cells: Record<string, unknown>,
    /** The key in `cells` for each meaning. */
    private readonly keys: ReadonlyMap<string, string>,
  ) {}

  has(meaning: string): boolean {
    return this.#value(meaning) !== "";
  }

  /** Empty when the row has no such value. */
  optional(meaning: string): string {
    const value = this.#value(meaning);
    if (typeof value === "string") return value.trim();
    if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
    throw this.mistake("invalid-row", `The ${meaning} must be one text or number, not a list or an object.`);
  }

  required(meaning: string): string {
    const text = this.optional(meaning);
    if (!text) throw this.mistake("invalid-row", `This row has no ${meaning}. Fill it in, or remove the row.`);
    return text;
  }

  /** The filled cells that have no meaning to the source. */
  others(): Record<string, unknown> {
    const used = [...this.keys.values()];
    return Object.fromEntries(Object.entries(this.cells).filter(([key, value]) => !used.includes(key) && value !== ""));
  }

  mistake(code: string, message: string): DiagnosticError {
    return mistakeAt(this.file, this.line, code, message);
  }

  #value(meaning: string): unknown {
    const key = this.keys.get(meaning);
    return key === undefined ? "" : (this.cells[key] ?? "");
  }
}

export interface Table {
  rows: Row[];
  /** What was passed over, for the user. */
  notes: string[];
}
