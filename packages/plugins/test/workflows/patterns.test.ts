import { defineWorkflow, ref, z } from "@alidade/core";
import { graph, input, node } from "@alidade/dsl/graph";
import { describe, expect, test } from "vitest";

import { agent, barrier, prepare, runFlow, workflow } from "./harness.js";

const members = ["a", "b", "c"].map((name) => agent(name));
const withFormat = { task: { output_format: { city: "<CITY>" } } };
const signing = ({ who, prompt }) => `${who}(${prompt.split("\n")[0]})`;

describe("chain", () => {
  test("passes each answer on, and gives only the last agent the output format", async () => {
    const { answer, asked } = await runFlow(
      [...members, workflow("Chain", { agents: ["a", "b", "a"] })],
      signing,
      withFormat,
    );
    expect(answer).toBe("a(b(a(Q?)))");
    expect(asked.map(({ prompt }) => prompt.includes("<CITY>"))).toEqual([false, false, true]);
  });

  test("treats template syntax in an answer as text, whatever the agents are called", async () => {
    const flow = workflow("chain", { agents: ["question", "my agent -> x"] });
    const { answer } = await runFlow(
      [agent("question"), agent("my agent -> x"), flow],
      ({ prompt }) => `${prompt}{{ 1 + 1 }}`,
    );
    expect(answer).toBe("Q?{{ 1 + 1 }}{{ 1 + 1 }}");
  });

  test("gives a chat's earlier turns to the agent that gets the question", async () => {
    const { runtime, program, asked } = await prepare([...members, workflow("chain", { agents: ["a", "b"] })], signing);
    const chat = await runtime.chat(program);
    await chat.ask("First");
    await chat.ask("Second");
    await chat.close();
    expect(asked.map(({ request }) => request.messages.length)).toEqual([2, 2, 4, 2]);
  });
});

describe("router", () => {
  const routing = (choices, config, member = signing) =>
    runFlow([...members, workflow("Router", { llm: "model", agents: ["a", "b", "c"], ...config })], (call) =>
      call.who
        ? member(call)
        : { json: { agents: choices.map(([name, confidence]) => ({ name, confidence, reason: "r" })) } },
    );

  test("runs the most confident agents at once, each once", async () => {
    const meet = barrier(2);
    const choices = [
      ["a", "low"],
      ["c", "medium"],
      ["b", "high"],
      ["b", "high"],
    ];
    const { answer } = await routing(choices, { top_k: 2 }, async (call) => (await meet(), signing(call)));
    expect(JSON.parse(answer)).toEqual({
      agents: [
        { name: "b", confidence: "high", response: "b(Q?)" },
        { name: "c", confidence: "medium", response: "c(Q?)" },
      ],
    });
  });

  test("fails the trial when no agent suits, or when it keeps naming an unknown one", async () => {
    expect(await routing([])).toMatchObject({ status: "failed", stop: "no-match" });
    expect(await routing([["z", "high"]])).toMatchObject({ status: "failed", stop: "invalid-output" });
  });
});

describe("parallelization", () => {
  const panel = [...members, workflow("Parallelization", { agents: ["a", "b", "a"], aggregator: "c" })];

  test("overlaps its members, and shows the aggregator the question, their roles and their answers", async () => {
    const meet = barrier(3);
    const { asked } = await runFlow(
      panel,
      async ({ who }) => (who !== "c" && (await meet()), `Said ${who}`),
      withFormat,
    );
    expect(asked.at(-1).prompt).toMatch(/Q\?.*I am a\..*Said a.*I am b\..*Said b.*Said a.*<CITY>/s);
  });

  test("cancels the others when one fails, and waits for them", async () => {
    const trial = await runFlow(panel, ({ who }) =>
      who === "b" ? { error: "bad-request" } : { text: "late", delay: 600 },
    );
    expect(trial).toMatchObject({ status: "errored", error: { code: "bad-request" } });
    const paths = (type) => trial.ofType(type).map(({ path }) => path);
    expect(paths("span.end").toSorted()).toEqual(paths("span.start").toSorted());
    expect(paths("span.end").at(-1)).toBe("flow");
    expect(trial.asked.map(({ who }) => who)).not.toContain("c");
  });

  test("replays a trial in which a refusal cancelled a sibling", async () => {
    const documents = [
      ...members,
      workflow("chain", { agents: ["b", "c"] }, "slow"),
      workflow("parallelization", { agents: ["a", "slow"], aggregator: "a" }),
    ];
    const turns = { a: { text: "late", delay: 600 }, b: "go on", c: { text: "No.", finish: "refusal" } };
    const { run, folder } = await prepare(documents, ({ who }) => turns[who]);
    const file = `${folder}/recording.jsonl`;
    expect(await run({ record: file })).toMatchObject({ status: "failed", stop: "refusal" });
    expect(await run({ replay: file })).toMatchObject({ status: "failed", stop: "refusal" });
  });
});

describe("evaluator-optimizer", () => {
  const review = (rating, needs = true) => ({
    json: { rating, needs_improvement: needs, feedback: `It is ${rating}.`, focus_areas: ["spelling"] },
  });
  function refining(reviews, config) {
    let drafts = 0;
    const flow = workflow("EvaluatorOptimizer", { optimizer: "a", evaluator: "b", ...config });
    return runFlow([...members, flow], ({ who }) => (who === "a" ? `Draft ${++drafts}` : reviews.shift()), withFormat);
  }

  test("refines with the feedback until the rating suffices", async () => {
    const { answer, asked } = await refining([review("FAIR"), review("GOOD")]);
    expect([answer, asked.length]).toEqual(["Draft 2", 4]);
    expect(asked[2].prompt).toMatch(/Q\?.*Draft 1.*It is FAIR\..*- spelling.*<CITY>/s);
  });

  test.each([
    ["rates the last refinement", ["POOR", "POOR", "FAIR"], "Draft 3"],
    ["returns the best rated", ["POOR", "GOOD", "FAIR"], "Draft 2"],
    ["prefers the latest on a tie", ["FAIR", "FAIR", "POOR"], "Draft 2"],
  ])("%s", async (_, ratings, best) => {
    const { answer } = await refining(
      ratings.map((rating) => review(rating)),
      { max_iterations: 2, min_rating: "EXCELLENT" },
    );
    expect(answer).toBe(best);
  });

  test("stops when no improvement is needed", async () => {
    expect((await refining([review("POOR", false)])).answer).toBe("Draft 1");
  });

  test("gives the evaluator one turn to mend its reply", async () => {
    expect((await refining(["Fine by me.", review("GOOD")])).answer).toBe("Draft 1");
    expect(await refining(["Fine.", "Fine."])).toMatchObject({ status: "failed", stop: "invalid-output" });
  });
});

describe("nesting", () => {
  test("a router sees through a workflow agent to its members, and spans follow the nesting", async () => {
    const documents = [
      agent("a", { servers: [{ name: "echo" }] }, "function-call"),
      workflow("chain", { agents: ["a"] }, "inner"),
      { kind: "agent", spec: { name: "wrapped", type: "WorkflowAgent", config: { workflow: "inner" } } },
      workflow("router", { llm: "model", agents: ["wrapped"] }),
    ];
    const choice = { json: { agents: [{ name: "wrapped", confidence: "high" }] } };
    const { asked, ofType } = await runFlow(documents, (call) => (call.who ? "Done" : choice), withFormat);
    expect(asked[0].prompt).toContain("- wrapped: I am a.\n  Tools: echo.echo_tool");
    expect(asked[1].prompt).toContain("<CITY>");
    expect(ofType("model").map(({ path }) => path)).toEqual([
      "flow/route",
      "flow/dispatch/chosen/item[0]/assign/member/wrapped/inner/link_1/a",
    ]);
  });

  test("a plugin's workflow needs only the public builders", async () => {
    const twice = defineWorkflow({
      type: "twice",
      config: z.object({ agent: ref("agent") }),
      lower: ({ agent }) =>
        graph([
          node.agent("first", { agent }),
          node.agent("second", { agent, prompt: input.template("Check {{ first }}"), final: true }),
        ]),
    });
    const { answer } = await runFlow([...members, workflow("twice", { agent: "a" })], signing, {
      plugin: { workflows: [twice] },
    });
    expect(answer).toBe("a(Check a(Q?))");
  });
});
