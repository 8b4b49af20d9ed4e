import { type Diagnostic, DiagnosticError } from "@alidade/dsl";

const MOST_MISTAKES = 20;

export function mistakeAt(file: string, line: number, code: string, message: string): DiagnosticError {
  return new DiagnosticError([
    { severity: "error", code, message, file, line, column: 1, endLine: line, endColumn: 1 },
  ]);
}

/** Converts every item, and throws the mistakes of several together, so that one edit can mend them. */
export function convertAll<Item, Result>(items: Iterable<Item>, convert: (item: Item) => Result): Result[] {
  const results: Result[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const item of items) {
    try {
      results.push(convert(item));
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      if (diagnostics.push(...error.diagnostics) >= MOST_MISTAKES) break;
    }
  }
  if (diagnostics.length > 0) throw new DiagnosticError(diagnostics);
  return results;
}
