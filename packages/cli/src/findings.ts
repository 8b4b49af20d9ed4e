import type { LoadResult } from "@alidade/core";

export type Findings = Pick<LoadResult, "diagnostics" | "sources">;

/** A mistake in a file that several specs share is listed once. */
export function mergeFindings(results: readonly Findings[]): Findings {
  const diagnostics = results.flatMap((result) => result.diagnostics);
  const byIdentity = new Map(
    diagnostics.map((each) => [JSON.stringify([each.file, each.line, each.column, each.message]), each]),
  );
  return { diagnostics: [...byIdentity.values()], sources: new Map(results.flatMap(({ sources }) => [...sources])) };
}
