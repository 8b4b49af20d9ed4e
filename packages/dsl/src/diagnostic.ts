/** Offsets into a text, in UTF-16 units; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** A place in a file. Lines and columns start at 1; `endColumn` is exclusive. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Problem {
  severity: "error" | "warning";
  /** Stable and kebab-case, such as `unknown-key`. */
  code: string;
  /** A whole sentence, with any "did you mean" included. */
  message: string;
  /** Text that would mend the mistake if it replaced the marked range. */
  suggestion?: string;
}

export interface Diagnostic extends Problem, Location {}

export function hasErrors(problems: readonly Pick<Problem, "severity">[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}

/** Where a mistake stands that concerns a whole file. */
export function startOf(file: string): Location {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

/** The way from a document's root to one of its values. */
export type ValuePath = readonly (string | number)[];

const BRAND = Symbol.for("alidade.DiagnosticError");

/** Thrown when input has mistakes. It carries all of them. */
export class DiagnosticError extends Error {
  override readonly name = "DiagnosticError";
  readonly [BRAND] = true;

  constructor(
    readonly diagnostics: readonly Diagnostic[],
    /** Text by file name, for code frames. */
    readonly sources: ReadonlyMap<string, string> = new Map(),
  ) {
    super(
      diagnostics
        .filter(({ severity }) => severity === "error")
        .map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`)
        .join("\n"),
    );
  }
}

export function isDiagnosticError(error: unknown): error is DiagnosticError {
  return typeof error === "object" && error !== null && BRAND in error;
}
