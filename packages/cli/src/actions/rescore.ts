import type { RescoreFlags } from "../commands/rescore.js";
import { superviseRun } from "../run-outcome.js";
import { withRuntime } from "../runtime.js";

export async function rescore(run: string, flags: RescoreFlags): Promise<void> {
  const { live, judge, concurrency, maxCost } = flags;
  await withRuntime({ store: flags.store }, (runtime) =>
    superviseRun(runtime, flags, (session) => runtime.rescore(run, { ...session, live, judge, concurrency, maxCost })),
  );
}
