import { readFileSync } from "node:fs";

import { contractTests, testRun } from "@alidade/core/testing";
import { describe, expect, it } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";

import plugin from "../../examples/plugin/index.js";

const type = "self-consistency";

describe("the example plugin", () => {
  it("is under 60 lines", () => {
    expect(readFileSync(repositoryPath("examples/plugin/index.ts"), "utf8").split("\n").length).toBeLessThan(60);
  });

  it("runs its benchmark", async () => {
    const run = await alidade(["run", repositoryPath("examples/plugin/benchmark.yaml"), "--json"], { cwd: project() });
    expect(run.json().trials).toMatchObject([
      { agent: "solver", status: "passed", turns: 2 },
      { agent: "vote", status: "passed", turns: 10 },
    ]);
  });

  it("takes the majority, and gives no vote to an answer that it cannot read", async () => {
    const replies = ["No idea.", "No idea.", "No idea.", '{"n": 1}', '{"n": 2, "why": "a"}', '{"n": 2, "why": "b"}'];
    const agent = { type, config: { agent: "first", samples: 6, vote_on: "json -> get(n)" } };
    const task = { question: "How many?", evaluators: [{ func: "json -> get(n)", op: "=", value: 2 }] };
    const { summary } = await testRun({ plugins: [plugin], agent, script: () => replies.shift() }, [task]);
    expect(summary.passed).toBe(1);
  });

  for (const { name, run } of contractTests(plugin, { agents: { [type]: { config: { agent: "first" } } } }))
    it(name, run);
});
