import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compareRuns } from "@alidade/core";
import { describe, expect, test } from "vitest";

import { jsonLines, task } from "#test/spec.js";
import { setUp, spec, statuses } from "./harness.js";

const echo = (_, { question }) => question;
const [a, b, c] = ["a", "b", "c"].map((letter) => task(letter, letter));

async function rescoreAfter(files, options = {}) {
  const project = setUp({ script: echo, tasks: [a, b, c], ...options });
  await project.run();
  rmSync(join(project.cwd, "tasks.jsonl"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project.cwd, name), text);
  const result = await project.runtime.rescore("last");
  return { ...project, result, graded: result.trials.map(({ task, answer, status }) => `${task} ${answer} ${status}`) };
}

describe("an answer is graded by its own task", () => {
  test("after a line is added above it", async () => {
    const { graded, result, runtime } = await rescoreAfter({ "tasks.jsonl": jsonLines([task("new", "new"), a, b, c]) });
    expect(graded).toEqual(["tasks.jsonl#2 a passed", "tasks.jsonl#3 b passed", "tasks.jsonl#4 c passed"]);
    expect(result.notes.join()).toContain("Not scored: 1 of today's tasks");
    expect(statuses(await runtime.rescore("last"))).toEqual(["passed", "passed", "passed"]);
  });

  test("after a line is removed and a check is changed", async () => {
    const { graded, result } = await rescoreAfter({ "tasks.jsonl": jsonLines([task("b", "other"), c]) });
    expect(graded).toEqual(["tasks.jsonl#1 b failed", "tasks.jsonl#2 c passed"]);
    expect(result.notes.join()).toContain("Left out: 1 of its trials");
  });

  test("after its file and benchmark are renamed, and `repeat` is lowered", async () => {
    const { graded } = await rescoreAfter(
      { "new.jsonl": jsonLines([c]), "bench.yaml": spec({ benchmark: { name: "renamed", tasks: ["new.jsonl"] } }) },
      { benchmark: { repeat: 2 } },
    );
    expect(graded).toEqual(["new.jsonl#1 c passed", "new.jsonl#1 c passed"]);
  });

  test("after its question is reworded in place", async () => {
    const { graded, result } = await rescoreAfter({ "tasks.jsonl": jsonLines([a, task("b?", "b"), c]) });
    expect(graded).toContain("tasks.jsonl#2 b passed");
    expect(result.notes.join()).toContain("question or set-up of 1");
  });

  test("or by none, when another task has taken its line", async () => {
    const { graded } = await rescoreAfter({ "tasks.jsonl": jsonLines([task("z", "z"), b, c]) });
    expect(graded).toEqual(["tasks.jsonl#2 b passed", "tasks.jsonl#3 c passed"]);
  });

  test("or by none, when lines both moved and changed", async () => {
    const { graded } = await rescoreAfter({ "tasks.jsonl": jsonLines([a, task("c?", "c")]) });
    expect(graded).toEqual(["tasks.jsonl#1 a passed"]);
  });
});

test("a rescore with nothing to grade is refused", async () => {
  await expect(rescoreAfter({ "tasks.jsonl": jsonLines([task("new", "new")]) })).rejects.toMatchObject({
    code: "no-tasks",
    invalidInput: true,
  });
});

test("the rescore of an unfinished run says so", async () => {
  const controller = new AbortController();
  const { run, runtime } = setUp({ script: echo, tasks: [a, b, c] });
  await run({
    concurrency: 1,
    signal: controller.signal,
    onEvent: ({ type }) => type === "trial.end" && controller.abort(),
  });
  expect((await runtime.rescore("last")).notes.join()).toContain("1 of 3 trials have a result");
});

test.each(["rescore", "resume"])("a %s asks again only the judge that gave no verdict", async (how) => {
  const asked = [];
  let isMute = true;
  const judged = (rubric) => ({ func: "raw", op: "judge", op_args: { llm: "model", rubric } });
  const { run, runtime } = setUp({
    tasks: [{ question: "q", evaluators: [judged("first"), judged("second")] }],
    script({ messages }) {
      const rubric = /<rubric>\n(\w+)/.exec(messages[1]?.text)?.[1];
      if (!rubric) return "answer";
      asked.push(rubric);
      return rubric === "second" && isMute ? "Hm." : '{"reasoning": "", "verdict": "pass"}';
    },
  });
  expect(statuses(await run())).toEqual(["errored"]);
  isMute = false;
  asked.length = 0;
  expect(statuses(await (how === "rescore" ? runtime.rescore("last") : run({ resume: "last" })))).toEqual(["passed"]);
  expect(asked).toEqual(["second"]);
});

test("a changed judge whose variable is unset is never called", async () => {
  const judged = (rubric) => [
    { question: "q", evaluators: [{ func: "raw", op: "judge", op_args: { llm: "model", rubric } }] },
  ];
  const script = () => '{"reasoning": "", "verdict": "pass"}';
  const llm = { config: { base_url: "{{JUDGE_URL}}" } };
  const { cwd, run } = setUp({ script, llm, tasks: judged("old"), env: { JUDGE_URL: "http://127.0.0.1:1" } });
  await run();
  const { runtime, requests } = setUp({ script, folder: cwd });
  expect(statuses(await runtime.rescore("last"))).toEqual(["passed"]);
  writeFileSync(join(cwd, "tasks.jsonl"), jsonLines(judged("new")));
  expect(await runtime.rescore("last")).toMatchObject({ status: "stopped", error: { code: "unset-variable" } });
  expect(requests).toEqual([]);
});

test("a task that the run left out needs no judge", async () => {
  const unjudged = { question: "q", evaluators: [{ func: "raw", op: "judge", value: "a" }] };
  const { run, runtime } = setUp({ script: echo, tasks: [a, unjudged] });
  await run({ tasks: ["tasks.jsonl#1"] });
  expect(statuses(await runtime.rescore("last"))).toEqual(["passed"]);
});

test("a comparison says that tasks moved, not that they changed", async () => {
  const { runtime, result } = await rescoreAfter({ "tasks.jsonl": jsonLines([b, a, c]) });
  const store = await runtime.store();
  const { differences } = await compareRuns(store, (await store.run(result.runId)).header.parent, "last");
  expect(differences).toEqual([expect.stringContaining("2 tasks were moved")]);
});
