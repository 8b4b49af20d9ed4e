import type { RunOptions, RunRecord } from "@alidade/core";

import type { Backend } from "../backend.js";
import type { Snapshot } from "../compiler.js";
import type { User } from "../contract/index.js";
import type { Work } from "../live/runs.js";
import { restrictOptions } from "../policy/run-options.js";
import { conflict, forbid } from "../refusals.js";
import { describeRun, openRun, openSource } from "./access.js";
import type { Handlers } from "./handler.js";

async function workOf(
  { compiler, runtimeIn, cwd, policy }: Backend,
  snapshot: Snapshot,
  options: RunOptions,
): Promise<Work> {
  const program = await compiler.load(snapshot, { hasJudge: options.judge !== undefined });
  return {
    runtime: runtimeIn(cwd),
    programs: [program],
    options: snapshot.restricted ? restrictOptions(program, options, policy) : options,
  };
}

/** Today's policy holds, for the run's first sender and for whoever resumes it. */
async function resumedWork(backend: Backend, user: User, { id, header }: RunRecord, limits: RunOptions): Promise<Work> {
  const { cwd, specs, servers, models, judge, repeat } = header.invocation;
  const options = { ...limits, resume: id, models, judge, repeat };
  const snapshot = await backend.served.snapshotOf(id);
  if (snapshot)
    return workOf(backend, { ...snapshot, restricted: snapshot.restricted || user.role !== "admin" }, options);

  if (user.role !== "admin") forbid("Only an admin can resume a run that the command line started.");
  const runtime = backend.runtimeIn(cwd);
  try {
    const programs = await Promise.all(specs.map((spec) => runtime.load(spec, { servers })));
    return { runtime, programs, options };
  } catch (error) {
    await runtime.close();
    throw error;
  }
}

export const runControlHandlers: Handlers<"startRun" | "resumeRun" | "cancelRun" | "deleteRun"> = {
  async startRun({ caller, body: { project, release, spec, files, ...options } }, backend) {
    const snapshot = await openSource(backend, caller, { project, release, spec, files }, "member");
    const id = await backend.runs.start(caller, snapshot, await workOf(backend, snapshot, { ...options, project }));
    return describeRun(backend, await openRun(backend, caller, id, "viewer"));
  },
  async resumeRun({ caller, parameters, body }, backend) {
    const { record } = await openRun(backend, caller, parameters.run, "member");
    await backend.runs.resume(caller, record, () => resumedWork(backend, caller, record, body));
    return describeRun(backend, await openRun(backend, caller, record.id, "viewer"));
  },
  async cancelRun({ caller, parameters }, backend) {
    const { id, status } = (await openRun(backend, caller, parameters.run, "member")).record;
    if (status === "running" && !backend.runs.has(id))
      conflict("runs-elsewhere", `This server is not running ${id}. Stop it where it was started.`);
    await backend.runs.cancel(id);
    return describeRun(backend, await openRun(backend, caller, id, "viewer"));
  },
  async deleteRun({ caller, parameters }, backend) {
    const { record } = await openRun(backend, caller, parameters.run, "owner");
    if (record.status === "running") conflict("still-running", `Run ${record.id} is still running. Cancel it first.`);
    await backend.store.deleteRun(record.id);
  },
};
