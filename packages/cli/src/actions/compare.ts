import { compareRuns } from "@alidade/core";

import type { CompareFlags } from "../commands/compare.js";
import { ExitStatus } from "../exit-status.js";
import { withStore } from "../stored-runs.js";
import { describeComparison } from "../terminal/comparison.js";
import { print, printJson, screenOf } from "../terminal/output.js";

export async function compare(a: string, b: string, flags: CompareFlags): Promise<void> {
  const comparison = await withStore(flags, (store) => compareRuns(store, a, b, flags));
  if (flags.json) printJson(comparison);
  else print(describeComparison(comparison, screenOf(process.stdout)));
  if (comparison.verdict === "worse") process.exitCode = ExitStatus.fellShort;
}
