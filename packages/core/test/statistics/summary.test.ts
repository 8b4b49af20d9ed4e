import { expect, test } from "vitest";

import { summarize, summarizeRun } from "@alidade/core";

import { runStart, trial, trialEnd } from "../store/journal.js";
import { open } from "../store/open.js";

const STATUSES = { p: "passed", f: "failed", e: "errored" };
const attempts = (position, outcomes, changes) =>
  [...outcomes].map((letter, index) => trial(position, STATUSES[letter], { attempt: index + 1, ...changes }));

test("errored trials stay in the headline, and the graded rate stands beside it (known failure 33)", async () => {
  const store = await open();
  await store.append("r1", [
    runStart(),
    ...[..."ppppppffee"].map((letter, at) => trialEnd(trial(at, STATUSES[letter]))),
  ]);
  const { overall, stops, run } = await summarizeRun(store, "last");
  expect(overall).toMatchObject({ passed: 6, failed: 2, errored: 2, successRate: 0.6, gradedRate: 0.75 });
  expect([run.id, stops]).toEqual(["r1", { answered: 8, error: 2 }]);
});

test("task success and the share of checks are separate figures (known failure 35)", async () => {
  const checks = ["passed", "failed"].map((status) => ({ func: "raw", op: "=", status, reason: "" }));
  expect((await summarize([trial(0, "failed", { checks })])).overall).toMatchObject({
    successRate: 0,
    checkShare: 0.5,
  });
});

test("pass@k and pass^k go up to the fewest attempts that a task has", async () => {
  const { overall } = await summarize([...attempts(0, "pff"), ...attempts(1, "pppp")]);
  expect(overall.tasks).toBe(2);
  expect(overall.passK).toEqual([
    { k: 1, any: expect.closeTo(2 / 3), all: expect.closeTo(2 / 3) },
    { k: 2, any: expect.closeTo(5 / 6), all: 0.5 },
    { k: 3, any: 1, all: 0.5 },
  ]);
});

test("groups have their own figures, and the leaderboard is best first", async () => {
  const summary = await summarize([
    trial(0, "failed", { agent: "weak", category: "web", cost: null, callsPerTurn: [1, 5] }),
    trial(1, "passed", { agent: "weak", category: "maths", benchmark: "other" }),
    trial(0, "passed", { agent: "strong", category: "web" }),
    trial(1, "passed", { agent: "strong", category: "maths", benchmark: "other" }),
  ]);
  expect(summary.overall).toMatchObject({ tasks: 2, cost: null, meanCallsPerTurn: 2.4, meanTurns: 2, meanMs: 1500 });
  expect(summary.overall.usage).toEqual({ input: 160, cachedInput: 240, output: 80, reasoning: 120 });
  expect(summary.overall.passK).toHaveLength(1);
  expect(summary.agents).toMatchObject([
    { name: "strong", successRate: 1, cost: 0.5 },
    {
      name: "weak",
      cost: null,
      categories: [
        { name: "web", successRate: 0 },
        { name: "maths", successRate: 1 },
      ],
    },
  ]);
  expect(summary.categories).toMatchObject([
    { name: "maths", passed: 2 },
    { name: "web", passed: 1 },
  ]);
  expect(summary.benchmarks.map(({ name }) => name)).toEqual(["bench", "other"]);
  expect(summary.tools).toEqual([
    { name: "calc.add", calls: 8, errors: 4, badArguments: 0, ms: 40, tokens: 28, meanMs: 5 },
  ]);
});

test("agents that share no benchmark are not ranked, but the models that they were given are", async () => {
  const run = (model, status) => [
    trial(0, "passed", { agent: `surfer${model}`, benchmark: "web" }),
    trial(1, status, { agent: `trader${model}`, benchmark: "finance" }),
  ];
  expect((await summarize(run("", "failed"))).leaderboard).toEqual([]);
  const { leaderboard } = await summarize([...run("@lab/small", "failed"), ...run("@lab/large", "passed")]);
  const benchmarks = [
    { name: "web", successRate: 1 },
    { name: "finance", successRate: 0 },
  ];
  expect(leaderboard).toMatchObject([
    { name: "lab/large", successRate: 1 },
    { name: "lab/small", successRate: 0.5, benchmarks },
  ]);
});

test("a run without results has finite figures", async () => {
  const summary = await summarize([]);
  expect(summary.overall).toMatchObject({ successRate: 0, interval: [0, 1], gradedRate: null, passK: [] });
  expect(JSON.parse(JSON.stringify(summary))).toEqual(summary);
});
