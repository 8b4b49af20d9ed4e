import { relative, resolve } from "node:path";

import type { Task } from "@alidade/dsl/spec";

import { Keys } from "../../effects/keys.js";
import { canonicalJson } from "../../hash.js";
import { mapStrings } from "../../journal/redactor.js";
import type { Invocation, Provenance, RunHeader } from "../../journal/results.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";
import { VERSION } from "../../version.js";
import type { RunOptions } from "../options.js";
import type { Plan, Suite } from "./plan.js";
import type { Session } from "../session.js";

/** Without source positions, secrets and this machine's folders: moving or reformatting a spec changes nothing. */
function portable<T>(value: T, keys: Keys): T {
  const json = JSON.parse(canonicalJson(value ?? null), (key, item: unknown) =>
    key === "location" && typeof item === "object" && item !== null && "endColumn" in item ? undefined : item,
  ) as T;
  return mapStrings(json, keys.portableText);
}

function keysFor(session: Session, { directory }: LoadedProgram): Keys {
  return new Keys(session.effects.redactor, { project: directory });
}

function hashesOf(task: Task, keys: Keys): Provenance["tasks"][string] {
  const { question, outputFormat, outputSchema, servers, prepares, cleanups, checks } = task;
  return {
    input: keys.of([question, outputFormat, outputSchema, servers, prepares, cleanups]),
    checks: keys.of(checks.map(({ func, op, value, op_args }) => [func, op, value, op_args])),
  };
}

/** The hashes of the plan's tasks, by `benchmark/task`. The redactor must know the run's secrets by now. */
export function taskHashesOf(session: Session, { suites }: Plan): Provenance["tasks"] {
  return Object.fromEntries(
    suites.flatMap(({ name, program, tasks }) => {
      const keys = keysFor(session, program);
      return tasks.map((task) => [`${name}/${task.id}`, hashesOf(task, keys)]);
    }),
  );
}

function addSuite(provenance: Provenance, session: Session, suite: Suite, judges: Iterable<Suite["judge"]>): void {
  const { name, program, subjects, timeLimit, tokenLimit } = suite;
  const keys = keysFor(session, program);
  const addLlm = (from: LoadedProgram, choice: NonNullable<Suite["judge"]>, suffix: string): void => {
    const { definition, identity, settings, name: llm } = session.effects.models.get(from, choice);
    const { provider, model } = identity;
    provenance.llms[`${name}/${llm}${suffix}`] = {
      type: definition.type,
      provider,
      model,
      config: portable(settings, keys),
    };
  };
  for (const subject of subjects) {
    for (const llm of subject.llms) addLlm(subject.program, llm, subject.label.slice(subject.agent.length));
    for (const { name: member, type, config, settings, graph, kind } of subject.members) {
      provenance.agents[`${name}/${member}`] = portable(
        { type, config, settings, ...(kind === "workflow" && { graph }) },
        keys,
      );
    }
  }
  for (const judge of judges) if (judge) addLlm(program, judge, " (judge)");
  const agents = subjects.map(({ label }) => label);
  provenance.benchmarks[name] = portable({ agents, timeLimit, tokenLimit, wrapper: program.wrapper }, keys);
  for (const plugin of program.registry.plugins) provenance.plugins[plugin.name] = plugin.version ?? "";
}

/** What determines the plan's results. Servers that were not started have only their launch. */
export async function provenanceOf(session: Session, plan: Plan): Promise<Provenance> {
  const provenance: Provenance = {
    alidade: VERSION,
    llms: {},
    agents: {},
    benchmarks: {},
    tasks: taskHashesOf(session, plan),
    plugins: {},
    servers: {},
  };
  for (const suite of plan.suites) {
    const judges = plan.assignments.flatMap((assignment) =>
      assignment.suite === suite ? assignment.needs.judges : [],
    );
    addSuite(provenance, session, suite, new Set(judges));
  }
  for (const { program, plan: server, started } of session.servers.all) {
    const handle = await started?.catch(() => undefined);
    const launch =
      server.declaration?.source ??
      (server.definition && "launch" in server.definition ? server.definition.launch : undefined);
    const entry = portable(
      { launch, version: handle?.profile?.version, toolsHash: handle?.profile?.toolsHash },
      keysFor(session, program),
    );
    const isTaken =
      server.name in provenance.servers &&
      canonicalJson({ ...provenance.servers[server.name], isolation: undefined }) !== canonicalJson(entry);
    const name = isTaken ? `${program.benchmarks[0]?.name}/${server.name}` : server.name;
    provenance.servers[name] = { ...entry, ...(handle && { isolation: handle.isolation }) };
  }
  return provenance;
}

export function invocationOf(cwd: string, programs: readonly LoadedProgram[], options: RunOptions): Invocation {
  const serverFiles = [...new Set(programs.flatMap((program) => program.serverFiles ?? []))];
  return {
    cwd,
    specs: programs.map(({ file }) => resolve(cwd, file)),
    servers: serverFiles.length > 0 ? serverFiles : undefined,
    tasks: options.tasks?.slice(),
    models: options.models?.slice(),
    judge: options.judge,
    repeat: options.repeat,
    timeLimit: options.timeLimit,
    tokenLimit: options.tokenLimit,
  };
}

/** The same invocation, as if started in another folder. */
export function movedTo(invocation: Invocation, cwd = invocation.cwd): Invocation {
  const move = (file: string): string => resolve(cwd, relative(invocation.cwd, resolve(invocation.cwd, file)));
  return { ...invocation, cwd, specs: invocation.specs.map(move), servers: invocation.servers?.map(move) };
}

/** Takes what `options` leaves open from an earlier invocation. */
export function inheritOptions<Options extends RunOptions>(options: Options, earlier: Partial<Invocation>): Options {
  return {
    ...options,
    tasks: options.tasks?.length ? options.tasks : earlier.tasks,
    models: options.models?.length ? options.models : earlier.models,
    judge: options.judge ?? earlier.judge,
    repeat: options.repeat ?? earlier.repeat,
    timeLimit: options.timeLimit ?? earlier.timeLimit,
    tokenLimit: options.tokenLimit ?? earlier.tokenLimit,
  };
}

export function describePlan(
  session: Session,
  plan: Plan,
): Pick<RunHeader, "benchmarks" | "agents" | "notes" | "planned"> {
  const models = new Map<string, Set<string>>();
  const notes = new Set<string>();
  for (const { label, program, llms } of plan.suites.flatMap(({ subjects }) => subjects)) {
    const used = models.get(label) ?? new Set();
    models.set(label, used);
    for (const { provider, model, note } of llms.map((llm) => session.effects.models.get(program, llm).identity)) {
      used.add(`${provider}/${model}`);
      if (note) notes.add(note);
    }
  }
  return {
    benchmarks: plan.suites.map(({ name, benchmark }) => ({ name, description: benchmark.description })),
    agents: Array.from(models, ([name, used]) => ({ name, models: [...used] })),
    notes: [...notes],
    planned: plan.trialCount,
  };
}
