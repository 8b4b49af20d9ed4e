import { counted } from "@alidade/core/reports";
import { type Diagnostic, formatDiagnostic } from "@alidade/dsl";

import type { Screen } from "./output.js";
import { printable } from "./text.js";

/** Each diagnostic with its code frame. */
export function describeDiagnostics(
  diagnostics: readonly Diagnostic[],
  sources: ReadonlyMap<string, string>,
  { paint }: Screen,
): string {
  return diagnostics
    .map((diagnostic) => {
      const colour = diagnostic.severity === "error" ? paint.red : paint.yellow;
      const [headline = "", ...frame] = printable(formatDiagnostic(diagnostic, sources.get(diagnostic.file))).split(
        "\n",
      );
      return [
        headline.replace(/(?<=: | )(error|warning)\b/, (severity) => paint.bold(colour(severity))),
        ...frame.map((line) => line.replace(/(?<=^[\s|]*)\^+$/, colour).replace(/^[\s\d]*\|/, paint.dim)),
      ].join("\n");
    })
    .join("\n\n");
}

/** Such as "2 errors and 1 warning". */
export function tallyDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const tallies = ["error", "warning"].flatMap((severity) => {
    const found = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return found > 0 ? [counted(found, severity)] : [];
  });
  return tallies.join(" and ") || "no mistakes";
}
