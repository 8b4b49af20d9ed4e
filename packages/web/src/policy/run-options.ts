import type { LoadedProgram, RunOptions } from "@alidade/core";

import { objectionToGlob } from "./globs.js";
import { notAllowed, type Policy } from "./policy.js";

/** `model` is `provider/name`, as a request gives it. */
export function requireModel({ registry }: LoadedProgram, model: string, policy: Policy): void {
  const [provider = "", ...name] = model.split("/");
  policy.require("models", [registry.find("llms", provider)?.type ?? provider, ...name].join("/"));
}

/** The options that a restricted run gets. Throws for those that the policy refuses. */
export function restrictOptions(program: LoadedProgram, options: RunOptions, policy: Policy): RunOptions {
  const { tasks = [], models = [], judge, repeat, maxCost } = options;
  for (const objection of tasks.map(objectionToGlob)) if (objection) throw notAllowed(objection);
  for (const model of models) requireModel(program, model, policy);
  if (judge !== undefined && !program.llms.has(judge)) requireModel(program, judge, policy);

  const trials = program.benchmarks.reduce(
    (sum, benchmark) =>
      sum +
      benchmark.tasks.length * benchmark.agents.length * Math.max(models.length, 1) * (repeat ?? benchmark.repeat),
    0,
  );
  if (trials > policy.maxTrials)
    throw notAllowed(`This spec has ${trials} trials, and the policy's \`max_trials\` is ${policy.maxTrials}.`);
  return {
    ...options,
    keepRedacted: true,
    maxCost: policy.maxCost === undefined ? maxCost : Math.min(maxCost ?? Infinity, policy.maxCost),
  };
}
