import { definePlugin } from "@alidade/core";
import { scriptedLlm } from "@alidade/core/testing";
import { universe } from "@alidade/universe";
import { project } from "#test/command.js";
import { instantClock, openRuntime } from "#test/runtime.js";
import { jsonLines, specText } from "#test/spec.js";

export const answerText = (answer) => (typeof answer === "string" ? answer : JSON.stringify(answer));

/** A case is a task's evaluator with an `answer`, and perhaps the task's `question`. `func` is `json` by default. */
export const checkOf = ({ func = "json", op, value, op_args }) => ({ func, op, value, op_args });

/**
 * A project with one task for each case, whose agent gives the case's answer. Back-off takes no time.
 * `documents` join the spec, `benchmark` extends its benchmark, and `now` fixes the clock.
 */
export function gradingProject(cases, { env = {}, now, documents = [], benchmark, plugins = [], files } = {}) {
  const questions = cases.map(({ question = "Case" }, index) => `${question}\n#${index}`);
  const spec = [
    { kind: "llm", spec: { name: "answers", type: "answers" } },
    { kind: "agent", spec: { name: "agent", type: "basic", config: { llm: "answers" } } },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks.jsonl"], ...benchmark } },
    ...documents,
  ];
  const tasks = cases.map((item, index) => ({ question: questions[index], evaluators: [checkOf(item)] }));
  const cwd = project({
    "bench.yaml": specText(spec),
    "tasks.jsonl": jsonLines(tasks),
    ...files,
  });
  const model = scriptedLlm("answers", (_, { question }) => answerText(cases[/\n#(\d+)/.exec(question)[1]].answer));
  const runtime = openRuntime({
    plugins: [universe, definePlugin({ name: "answers", llms: [model] }), ...plugins],
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    clock: instantClock(now === undefined ? Date.now : () => new Date(now).getTime()),
  });
  return { cwd, runtime, run: async (options) => runtime.run(await runtime.load("bench.yaml"), options) };
}

/** Each case's `{ status, reason }`, from one run of the real runtime. Call it inside a test. */
export async function gradeAll(cases, options) {
  const { trials } = await gradingProject(cases, options).run();
  const verdicts = new Map(
    trials.map(({ task, answer, checks: [{ status, reason }], error }) => [
      Number(/#(\d+)$/.exec(task)[1]) - 1,
      { status, reason: answer === null ? error?.message : reason },
    ]),
  );
  return cases.map((_, index) => verdicts.get(index));
}

export const grade = async (item, options) => (await gradeAll([item], options))[0];

/** What `alidade check` says of the cases' checks. */
export async function diagnose(cases, options) {
  return (await gradingProject(cases, options).runtime.check("bench.yaml")).diagnostics;
}
