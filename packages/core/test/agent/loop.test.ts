import { setTimeout as sleep } from "node:timers/promises";

import { defineAgent, ref, z } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { agentDocument, runTrial, said, tool } from "#test/agent-trial.js";

const tools = [tool("look", () => "seen")];
const toolMessages = (request) => request.messages.filter(({ role }) => role === "tool");

/** Each caller waits until `count` have arrived, so it only ever ends when they overlap. */
function meeting(count) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return () => (--count === 0 && open(), opened);
}

describe("calls of one turn", () => {
  it("overlap when all are read-only, and return in the order given", async () => {
    const meet = meeting(3);
    const slow = tool("slow", async ({ ms }) => (await meet(), await sleep(ms), `after ${ms}`));
    const calls = [30, 1, 15].map((ms) => ({ call: "slow", arguments: { ms } }));
    const { requests, trial } = await runTrial({ tools: [slow], script: [{ calls }, "done"] });
    expect(toolMessages(requests[1]).map(said)).toEqual(["after 30", "after 1", "after 15"]);
    expect(trial).toMatchObject({ answer: "done", turns: 2, callsPerTurn: [3] });
  });

  it("run in order when one may write", async () => {
    let value = "old";
    const kit = [
      tool("read", () => value),
      tool("write", async () => (await sleep(20), (value = "new")), { readOnly: false }),
    ];
    const calls = ["read", "write", "read"].map((call) => ({ call }));
    const { requests } = await runTrial({ tools: kit, script: [{ calls }, "done"] });
    expect(toolMessages(requests[1]).map(said)).toEqual(["old", "new", "new"]);
  });

  it("each get one reply, whether empty, denied or unknown (known failure 11)", async () => {
    const kit = [tool("empty", () => ({ content: [], isError: false })), tool("erase", () => "erased")];
    const config = { servers: [{ name: "kit", permissions: [{ tool: "erase", action: "reject" }] }] };
    const calls = ["empty", "erase", "kit__emptx"].map((call) => ({ call }));
    const { requests, ofType } = await runTrial({ tools: kit, config, script: [{ calls }, "done"] });
    const replies = toolMessages(requests[1]);
    expect(replies.map(({ callId }) => callId)).toEqual(requests[1].messages[2].toolCalls.map(({ id }) => id));
    expect(replies.map(({ isError }) => isError)).toEqual([false, true, true]);
    expect(said(replies[0])).not.toBe("");
    expect(said(replies[2])).toContain("Did you mean kit__empty?");
    expect(ofType("tool").find((event) => event.tool === "kit__emptx")).toMatchObject({
      local: true,
      result: { refused: "unknown-tool" },
    });
  });

  it("show a tool's error as an error, unsummarised, and go on (known failure 7)", async () => {
    const broken = tool("query", () => ({ content: [{ type: "text", text: "db down" }], isError: true }));
    const { requests, trial } = await runTrial({
      tools: [broken],
      config: { summarize_tool_response: true },
      script: [{ call: "query" }, "done"],
    });
    expect(requests[1].messages.at(-1)).toMatchObject({ isError: true, content: [{ text: "db down" }] });
    expect(trial).toMatchObject({ status: "passed", tools: { "kit.query": { errors: 1 } } });
  });
});

describe("stopping", () => {
  it("forbids tools on the last turn and reports the step limit (known failure 26)", async () => {
    const { requests, trial, ofType } = await runTrial({
      tools,
      config: { max_iterations: 2 },
      script: [{ call: "look" }],
    });
    expect(requests.map(({ toolChoice }) => toolChoice)).toEqual([undefined, "none"]);
    expect(said(requests[1].messages.at(-1))).toContain("last step");
    expect(trial).toMatchObject({ status: "failed", stop: "step-limit" });
    expect(ofType("tool")).toHaveLength(1);
    expect(JSON.stringify(ofType("run.start")[0].provenance.agents)).toContain('"answer_on_last_turn":true');
  });

  it("leaves the last turn alone when told to", async () => {
    const config = { max_iterations: 2, answer_on_last_turn: false };
    const { requests, trial } = await runTrial({ tools, config, script: [{ call: "look" }] });
    expect(requests[1].toolChoice).toBeUndefined();
    expect(requests[1].messages.at(-1).role).toBe("tool");
    expect(trial.stop).toBe("step-limit");
  });

  it.each([
    ["empty-reply", { text: " " }, 2],
    ["output-limit", { text: "The answer is", finish: "length" }, 2],
    ["refusal", { text: "No.", finish: "refusal" }, 1],
    ["malformed-call", { finish: "malformed-call" }, 3],
  ])("stops with %s (known failure 25)", async (stop, reply, turns) => {
    const { trial } = await runTrial({ tools, config: { max_iterations: 20 }, script: [reply] });
    expect(trial).toMatchObject({ status: "failed", stop, turns });
  });

  it("recovers from an empty reply without sending it back, and resumes a paused one", async () => {
    const { requests, trial } = await runTrial({
      tools,
      script: [{ text: "" }, { text: "Wait", finish: "pause" }, "done"],
    });
    expect(requests[2].messages.map(({ role }) => role)).toEqual(["system", "user", "user", "assistant"]);
    expect(trial.answer).toBe("done");
  });
});

describe("the tool list", () => {
  it("is one array for every trial of a run", async () => {
    const { requests } = await runTrial({
      tools,
      repeat: 3,
      script: (_, { turn }) => (turn ? "done" : { call: "look" }),
    });
    expect(requests).toHaveLength(6);
    expect(new Set(requests.map((request) => request.tools)).size).toBe(1);
  });

  it("follows each agent's own allow-list (known failure 6)", async () => {
    const only = (name) => [{ name: "kit", tools: [name] }];
    const { requests } = await runTrial({
      tools: [tool("a", () => "a"), tool("b", () => "b")],
      config: { servers: only("a"), agent_tools: ["other"] },
      documents: [agentDocument("other", "fc", { servers: only("b") })],
      script: [{ call: "other", arguments: { question: "Go" } }, "inner", "done"],
    });
    expect(requests.map((request) => request.tools.map(({ name }) => name))).toEqual([
      ["kit__a", "agent__other"],
      ["kit__b"],
      ["kit__a", "agent__other"],
    ]);
  });
});

describe("agents as tools", () => {
  it("run at once when they only read, pass on giving up as an error, and replay", async () => {
    const meet = meeting(2);
    const { requests, runtime, program, cwd } = await runTrial(
      {
        config: { agent_tools: ["expert"] },
        documents: [agentDocument("expert", "basic", { instruction: "Knows things." })],
        async script(_, { question, turn, results }) {
          if (question === "What is it?")
            return turn
              ? results.join("|")
              : { calls: ["A", "B"].map((text) => ({ call: "expert", arguments: { question: text } })) };
          await meet();
          return question === "A" ? "about A" : { text: "No.", finish: "refusal" };
        },
      },
      { record: "run.jsonl" },
    );
    expect(requests[0].tools[0].description).toContain("Knows things.");
    const { trials } = await runtime.run(program, { replay: `${cwd}/run.jsonl` });
    expect(trials[0].answer).toBe("about A|The agent expert stopped without an answer (refusal).");
    expect(requests).toHaveLength(4);
  });
});

describe("a declared output shape", () => {
  const config = { output: { type: "object", properties: { count: { type: "integer" } }, required: ["count"] } };

  it("gets one repair turn in the same conversation", async () => {
    const { requests, trial } = await runTrial({
      tools,
      config,
      script: ['{"count": "two"}', '```json\n{"count": 2}\n```'],
    });
    expect(said(requests[0].messages.at(-1))).toContain('"required":["count"]');
    expect(requests[1].messages.slice(0, 2)).toEqual(requests[0].messages);
    expect(said(requests[1].messages.at(-1))).toMatch(/- .*count/);
    expect(requests[1].toolChoice).toBe("none");
    expect(trial.answer).toBe('{"count":2}');
  });

  it("fails when the repair does not fit either", async () => {
    const { trial } = await runTrial({ config, script: ["two"] });
    expect(trial).toMatchObject({ status: "failed", stop: "invalid-output", turns: 2 });
  });
});

describe("a plugin's agent", () => {
  const oneShot = defineAgent({
    type: "one-shot",
    config: z.object({ llm: ref("llm") }),
    async run({ prompt }, { config, generate }) {
      return { text: (await generate(config.llm, { prompt })).text };
    },
  });

  it("works with one call, and gets the repair turn for free", async () => {
    const config = { output: { type: "integer" } };
    const { trial } = await runTrial({
      type: "one-shot",
      config,
      plugin: { agents: [oneShot] },
      script: ["seven", "7"],
    });
    expect(trial).toMatchObject({ status: "passed", answer: "7" });
  });

  it("gets the loop, tools, templates, side calls and spans from its context", async () => {
    const planner = defineAgent({
      type: "planner",
      config: z.object({ llm: ref("llm") }),
      async run({ prompt }, { config, aside, render, span }) {
        const plan = await aside("plan", config.llm, { prompt });
        const text = await render("{{ prompt }} Plan: {{ plan }}", { prompt, plan: plan.text });
        return span("work", ({ loop }) => loop({ llm: config.llm, maxTurns: 4, opening: [{ role: "user", text }] }));
      },
    });
    const script = ["look first", { call: "look" }, "done"];
    const { requests, trial, ofType } = await runTrial({
      type: "planner",
      tools,
      plugin: { agents: [planner] },
      script,
    });
    expect(requests[2].messages.map(said)).toEqual(["What is it? Plan: look first", "", "seen"]);
    expect(trial).toMatchObject({ answer: "done", turns: 2 });
    expect(ofType("tool")[0].path).toMatch(/work$/);
  });
});
