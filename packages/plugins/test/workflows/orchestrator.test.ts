import { describe, expect, test } from "vitest";

import { agent, barrier, runFlow, workflow } from "./harness.js";

const team = (config) => [
  agent("finder", { servers: [{ name: "date", tools: ["add_days"] }] }, "function-call"),
  agent("writer"),
  workflow("orchestrator", { llm: "model", agents: ["finder", "writer"], ...config }),
];
const step = (...agents) => ({
  description: "s",
  tasks: agents.map((name) => ({ description: `Job of ${name}`, agent: name })),
});
const DONE = { json: { steps: [], is_complete: true } };

/** A planner that sends `plans` in turn, and members that sign their answers. */
function planning(...plans) {
  return ({ who, prompt }) => {
    if (who) return `Report of ${who}`;
    return prompt.includes("Write the final answer") ? "Merged" : (plans.shift() ?? DONE);
  };
}

describe("orchestrator", () => {
  test("runs a full plan in order, with the objective and earlier results, and merges in the output format", async () => {
    const plan = { json: { steps: [step("finder", "writer"), step("writer")], is_complete: false } };
    const { answer, asked } = await runFlow(team(), planning(plan), { task: { output_format: { city: "<CITY>" } } });
    expect(answer).toBe("Merged");
    expect(asked.map(({ who }) => who)).toEqual([undefined, "finder", "writer", "writer", undefined, undefined]);
    const prompts = asked.map(({ prompt }) => prompt);
    expect(prompts.every((prompt) => prompt.includes("Q?"))).toBe(true);
    expect(prompts.map((prompt) => prompt.match(/Report of/g)?.length ?? 0)).toEqual([0, 0, 1, 2, 3, 3]);
    expect(prompts.map((prompt) => prompt.includes("<CITY>"))).toEqual([false, false, false, false, false, true]);
  });

  test("shows the planner each member's name, instruction and allowed tools", async () => {
    const { asked } = await runFlow(team(), planning());
    expect(asked[0].prompt).toContain("- finder: I am finder.\n  Tools: date.add_days\n- writer: I am writer.\n");
  });

  test("gives a task's own servers to the planner and to the members", async () => {
    const task = { use_specified_server: true, mcp_servers: [{ name: "echo" }] };
    const { asked } = await runFlow(team(), planning({ json: { steps: [step("finder")], is_complete: false } }), {
      task,
    });
    expect(asked[0].prompt).toContain("Tools: echo.echo_tool");
    expect(asked[0].prompt).not.toContain("add_days");
    expect(asked[1].request.tools.map(({ name }) => name)).toContain("echo__echo_tool");
  });

  test("plans one step at a time when iterative", async () => {
    const plans = ["finder", "writer"].map((name) => ({ json: { ...step(name), is_complete: false } }));
    const { asked } = await runFlow(
      team({ plan_type: "iterative" }),
      planning(...plans, { json: { is_complete: true } }),
    );
    expect(asked.map(({ who }) => who)).toEqual([undefined, "finder", undefined, "writer", undefined, undefined]);
    expect(asked[3].prompt).toContain("Report of finder");
  });

  test("runs nothing from a plan that says it is complete", async () => {
    const { asked, stop } = await runFlow(team(), planning({ json: { steps: [step("writer")], is_complete: true } }));
    expect([stop, asked.length]).toEqual(["answered", 2]);
  });

  test("overlaps the tasks of a step when `concurrency` allows", async () => {
    const meet = barrier(2);
    const reply = planning({ json: { steps: [step("finder", "writer")], is_complete: false } });
    const { answer } = await runFlow(
      team({ concurrency: 2 }),
      async (call) => (call.who && (await meet()), reply(call)),
    );
    expect(answer).toBe("Merged");
  });

  test("reads a fenced plan, and has the planner mend one that names an unknown agent", async () => {
    const fenced = `Here it is:\n\`\`\`json\n${JSON.stringify({ steps: [step("writer")], is_complete: false })}\n\`\`\``;
    const { answer, asked } = await runFlow(
      team(),
      planning({ json: { steps: [step("nobody")], is_complete: false } }, fenced),
    );
    expect(answer).toBe("Merged");
    expect(asked[1].request.messages.at(-1).text).toContain("finder");
    expect(asked[2].who).toBe("writer");
  });

  test.each([
    ["keeps sending prose", () => "I would rather not plan.", "invalid-output", 3],
    ["keeps sending nothing", () => "", "invalid-output", 3],
    ["refuses", () => ({ text: "No.", finish: "refusal" }), "refusal", 1],
    ["never finishes", () => ({ json: { steps: [], is_complete: false } }), "step-limit", 4],
  ])("fails the trial when the planner %s", async (_, reply, stop, calls) => {
    const trial = await runFlow(team({ max_iterations: 4 }), reply);
    expect([trial.status, trial.stop, trial.asked.length]).toEqual(["failed", stop, calls]);
  });

  test("fails with a member's stop reason, and errors on its provider's fault", async () => {
    const withMember = (turn) => (call) =>
      call.who ? turn : { json: { steps: [step("writer")], is_complete: false } };
    const refused = await runFlow(team(), withMember({ text: "No.", finish: "refusal" }));
    expect(refused).toMatchObject({ status: "failed", stop: "refusal" });
    const broken = await runFlow(team(), withMember({ error: "bad-request" }));
    expect(broken).toMatchObject({ status: "errored", error: { code: "bad-request" } });
  });
});
