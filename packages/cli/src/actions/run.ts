import { resolve } from "node:path";

import {
  DEFAULT_STORE,
  invalidInput,
  type Invocation,
  type LoadedProgram,
  type RunRecord,
  type Runtime,
} from "@alidade/core";
import { DiagnosticError } from "@alidade/dsl";

import type { Dispatcher } from "@alidade/web/queue";

import type { RunFlags } from "../commands/run.js";
import { mergeFindings } from "../findings.js";
import { superviseRun } from "../run-outcome.js";
import { withRuntime } from "../runtime.js";
import { withStore } from "../stored-runs.js";
import { describeDiagnostics } from "../terminal/diagnostics.js";
import { note, screenOf } from "../terminal/output.js";

export async function run(specs: string[], flags: RunFlags): Promise<void> {
  const { resume, store = DEFAULT_STORE } = flags;
  if (specs.length === 0 && resume === undefined) {
    throw invalidInput("usage", "Name a spec to run, such as benchmark.yaml, or a run to go on with: --resume RUN.");
  }
  if (flags.live && !flags.replay) throw invalidInput("usage", "--live needs a recording: add --replay FILE.");

  const earlier = resume === undefined ? undefined : await withStore(flags, (opened) => opened.run(resume));
  const origin = originOf(specs, flags, earlier);
  // A resumed run stands in the folder where it began, while paths typed now start from this one.
  const fromHere = (path: string): string => (origin.cwd === process.cwd() ? path : resolve(path));
  const isFile = !store.includes("://") && store !== ":memory:";

  await withRuntime({ cwd: origin.cwd, store: isFile ? fromHere(store) : store }, async (runtime) => {
    const programs = await loadAll(runtime, origin);
    const queue = await openQueue(flags);
    await superviseRun(runtime, { ...flags, earlier: earlier?.counts }, (session) =>
      runtime.run(programs, {
        ...session,
        dispatch: queue?.dispatch,
        tasks: flags.task,
        models: flags.model,
        judge: flags.judge,
        repeat: flags.repeat,
        concurrency: flags.concurrency,
        maxCost: flags.maxCost,
        timeLimit: flags.timeLimit,
        tokenLimit: flags.tokenLimit,
        resume: earlier?.id,
        record: flags.record && fromHere(flags.record),
        replay: flags.replay && fromHere(flags.replay),
        live: flags.live,
        project: flags.project,
      }),
    ).finally(() => queue?.close());
  });
}

async function openQueue({ queue, store }: RunFlags): Promise<Dispatcher | undefined> {
  if (queue === undefined) return undefined;
  if (store === ":memory:")
    throw invalidInput("usage", "Workers cannot reach a store in memory. Give a file or Postgres.");
  const { openDispatcher } = await import("@alidade/web/queue");
  return openDispatcher({ url: queue, onNotice: note });
}

/** The files that the command line names, or else those that a resumed run was started with. */
function originOf(specs: string[], flags: RunFlags, earlier: RunRecord | undefined): Invocation {
  const stored = earlier?.header.invocation;
  const servers = flags.servers?.map((file) => resolve(file)) ?? stored?.servers;
  return stored && specs.length === 0 ? { ...stored, servers } : { cwd: process.cwd(), specs, servers };
}

/** Reports the mistakes of every spec at once. */
async function loadAll(runtime: Runtime, { specs, servers }: Invocation): Promise<LoadedProgram[]> {
  const results = await Promise.all(specs.map((spec) => runtime.check(spec, { servers })));
  const { diagnostics, sources } = mergeFindings(results);
  const programs = results.flatMap(({ program }) => program ?? []);
  if (programs.length < specs.length) throw new DiagnosticError(diagnostics, sources);
  // The run itself refuses to start without a variable or a judge that it needs.
  const warnings = diagnostics.filter(({ code }) => code !== "unset-variable" && code !== "no-judge");
  if (warnings.length > 0) note(`${describeDiagnostics(warnings, sources, screenOf(process.stderr))}\n`);
  return programs;
}
