import { passedExactly } from "../suite/contestants.js";
import { alidadeJob, type Job } from "../suite/measure.js";

/** One row of the table. */
export interface Case {
  name: string;
  job: Job;
  /** Earlier cases of the scenario, whose files it reads. */
  needs?: string[];
}

/** Cases that run in order, in one folder for each size. */
export interface Scenario {
  /** The smaller of the two. */
  size: number;
  unit: string;
  at(size: number): { files: Job["files"]; cases: Case[] };
}

/** A command that gives a run's result, and counts only if so many trials passed. */
export function passingJob(trials: number, ...args: string[]): Job {
  return { ...alidadeJob(...args, "--json"), verify: passedExactly(trials) };
}

export function scriptedLlm(...turns: object[]): object {
  return { type: "scripted", config: { rules: [{ turns }] } };
}

/** A function-call agent on the benchmark's tool server, with its tasks in `tasks.jsonl`. */
export function agentDocuments(llm: object, server: object, config?: object): object[] {
  const agent = { llm: "model", max_iterations: 250, servers: [{ name: "chain" }], ...config };
  return [
    { kind: "llm", spec: { name: "model", ...llm } },
    { kind: "server", spec: { name: "chain", type: "stdio", config: server } },
    { kind: "agent", spec: { name: "agent", type: "function-call", config: agent } },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks.jsonl"] } },
  ];
}

export function taskExpecting({ question, answer }: { question: string; answer: string }): object {
  return { question, evaluators: [{ func: "raw", op: "contain", value: answer }] };
}
