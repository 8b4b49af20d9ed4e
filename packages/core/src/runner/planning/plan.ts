import { basename } from "node:path";

import { closest } from "@alidade/dsl";
import { type Benchmark, type LlmChoice, plainUse, type ServerUse, type Task } from "@alidade/dsl/spec";
import picomatch from "picomatch";

import { AlidadeError, invalidInput } from "../../errors.js";
import { hashOf } from "../../hash.js";
import type { TrialIdentity } from "../../journal/results.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";
import { parseJudge } from "./models-option.js";
import type { RunOptions } from "../options.js";
import { serverUsesOf, type Subject, subjectOf } from "./subject.js";
import { needsOf, type TaskNeeds } from "./task-needs.js";

const MOST_TRIALS = 1_000_000;

/** One benchmark of a run. */
export interface Suite {
  /** Unique in the run. */
  name: string;
  benchmark: Benchmark;
  program: LoadedProgram;
  subjects: Subject[];
  tasks: Task[];
  judge: LlmChoice | undefined;
  repeat: number;
  timeLimit: number | undefined;
  tokenLimit: number | undefined;
}

/** One task for one subject. Its attempts are trials. */
export interface Assignment {
  suite: Suite;
  subject: Subject;
  task: Task;
  position: number;
  needs: TaskNeeds;
  /** The agent's servers. */
  uses: ServerUse[];
  /** The servers that checks and actions call. */
  lookUpUses: ServerUse[];
}

export interface PlannedTrial {
  identity: TrialIdentity;
  assignment: Assignment;
}

export interface Plan {
  suites: Suite[];
  assignments: Assignment[];
  trialCount: number;
}

export function planRun(programs: readonly LoadedProgram[], options: RunOptions): Plan {
  for (const key of ["repeat", "concurrency", "tokenLimit"] as const) {
    const value = options[key] ?? 1;
    if (!Number.isInteger(value) || value < 1)
      throw invalidInput("invalid-option", `\`${key}\` must be a whole number above 0.`);
  }
  for (const key of ["tasks", "models"] as const) {
    if (!Array.isArray(options[key] ?? [])) throw invalidInput("invalid-option", `\`${key}\` must be a list.`);
  }
  const suites = suitesOf(programs, options).filter(({ tasks }) => tasks.length > 0);
  if (suites.length === 0) throw nothingToRun(programs, options.tasks);
  const assignments: Assignment[] = [];
  for (const suite of suites) {
    for (const task of suite.tasks) {
      const needs = needsOf(task, suite.program.registry, suite.judge);
      const lookUpUses = [...needs.checks, ...needs.actions].flatMap(({ servers = [] }) => servers.map(plainUse));
      for (const subject of suite.subjects) {
        const uses = serverUsesOf(subject, task.servers);
        assignments.push({ suite, subject, task, position: assignments.length, needs, uses, lookUpUses });
      }
    }
  }
  const trialCount = assignments.reduce((count, { suite }) => count + suite.repeat, 0);
  if (trialCount > MOST_TRIALS) {
    throw invalidInput("too-many-trials", `This run would have ${trialCount} trials, and the limit is ${MOST_TRIALS}.`);
  }
  return { suites, assignments, trialCount };
}

function suitesOf(programs: readonly LoadedProgram[], options: RunOptions): Suite[] {
  const isSelected = taskFilter(options.tasks);
  const models = options.models?.length ? [...new Set(options.models)] : [undefined];
  const taken = new Set<string>();
  return programs.flatMap((program) => {
    if (program.benchmarks.length === 0)
      throw invalidInput("no-benchmark", `${program.file} has no \`benchmark\` document.`);
    return program.benchmarks.map((benchmark) => {
      let name = benchmark.name;
      for (let count = 2; taken.has(name); count++) name = `${benchmark.name}-${count}`;
      taken.add(name);
      const judge = options.judge ?? benchmark.judge;
      return {
        name,
        benchmark,
        program,
        subjects: [...new Set(benchmark.agents)].flatMap((agent) =>
          models.map((model) => subjectOf(program, agent, model, models.length > 1 ? `${agent}@${model}` : agent)),
        ),
        tasks: benchmark.tasks.filter(isSelected),
        judge: judge === undefined ? undefined : parseJudge(program, judge),
        repeat: options.repeat ?? benchmark.repeat,
        timeLimit: options.timeLimit ?? benchmark.timeLimit,
        tokenLimit: options.tokenLimit ?? benchmark.tokenLimit,
      };
    });
  });
}

function taskFilter(globs: readonly string[] | undefined): (task: Task) => boolean {
  if (!globs?.length) return () => true;
  const matches = picomatch(
    globs.map((glob) => glob.replace(/^\.\//, "")),
    { dot: true },
  );
  return ({ id }) => {
    const file = id.replace(/#\d+$/, "");
    const names = [id, file, basename(id), basename(file), basename(file).replace(/\.\w+$/, "")];
    return names.some((name) => globs.includes(name) || matches(name));
  };
}

function nothingToRun(programs: readonly LoadedProgram[], globs: readonly string[] = []): AlidadeError {
  const ids = programs.flatMap(({ benchmarks }) => benchmarks.flatMap(({ tasks }) => tasks.map(({ id }) => id)));
  if (ids.length === 0) return invalidInput("no-tasks", "The benchmark lists no task.");
  const example = closest(globs[0] ?? "", ids) ?? ids[0];
  return invalidInput(
    "no-tasks",
    `No task matches \`${globs.join("`, `")}\`. Tasks have names such as \`${example}\`.`,
  );
}

export function identityOf({ suite, subject, task, position }: Assignment, attempt: number): TrialIdentity {
  const id = hashOf(JSON.stringify([suite.name, subject.label, task.id, attempt]));
  return { id, benchmark: suite.name, agent: subject.label, task: task.id, attempt, category: task.category, position };
}

/** First attempts come first, so that a run that stops early has covered as many tasks as it could. */
export function* trialsOf({ suites, assignments }: Plan): Generator<PlannedTrial> {
  const attempts = Math.max(...suites.map(({ repeat }) => repeat));
  for (let attempt = 1; attempt <= attempts; attempt++) {
    for (const assignment of assignments) {
      if (attempt <= assignment.suite.repeat) yield { identity: identityOf(assignment, attempt), assignment };
    }
  }
}
