import { z } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { loadAgent, runTrial, said, tool } from "#test/agent-trial.js";

const tools = [tool("look", ({ at }) => `saw ${at}`, { input: z.object({ at: z.string().describe("Where.") }) })];
const act = (at, more) =>
  JSON.stringify({ thought: "hm", action: { reason: "why", server: "kit", tool: "look", arguments: { at }, ...more } });
const finish = (answer) => JSON.stringify({ thought: "so", answer });
const look = { call: "look", arguments: { at: "sky" } };
const last = (request) => said(request.messages.at(-1));
const roles = (request) => request.messages.map(({ role }) => role);

function expectAppendOnly(requests) {
  for (const [index, { messages }] of requests.slice(1).entries()) {
    expect(requests[index].messages.every((message, place) => message === messages[place])).toBe(true);
  }
}

describe("basic", () => {
  it("makes one call without tools and returns its text as it is", async () => {
    const config = {
      system_prompt: "{{INSTRUCTION}} {{TONE}}",
      instruction: "Help.",
      template_vars: { TONE: "Kindly." },
    };
    const { requests, trial } = await runTrial({ type: "BasicAgent", tools, config, script: [finish("x")] });
    expect(requests.map((request) => [request.messages.map(said), request.tools])).toEqual([
      [["Help. Kindly.", "What is it?"], undefined],
    ]);
    expect(trial.answer).toBe(finish("x"));
  });

  it("calls tools when use_llm_tool_api is on", async () => {
    const { requests } = await runTrial({
      type: "basic",
      tools,
      config: { use_llm_tool_api: "yes" },
      script: [look, "done"],
    });
    expect(last(requests[1])).toBe("saw sky");
  });
});

describe("function-call", () => {
  it("only appends, and unwraps an envelope", async () => {
    const { requests, trial } = await runTrial({ tools, script: [look, look, finish([1, true])] });
    expectAppendOnly(requests);
    expect(trial.answer).toBe("[1,true]");
  });

  it("sends a user's template as the first user message, then counts the steps down", async () => {
    const { requests } = await runTrial({
      tools,
      config: { system_prompt: "own.j2", instruction: "Help.", context_examples: "e.g.", max_iterations: 4 },
      files: { "own.j2": "{{INSTRUCTION}}|{{QUESTION}}|{{MAX_STEPS}}|{{CONTEXT_EXAMPLES}}|{{FORMATTED_DATE}}" },
      task: { question: "Is {{ 7 * 7 }} {% kept %}?" },
      script: [look, "done"],
    });
    expect(roles(requests[1])).toEqual(["user", "assistant", "tool", "user"]);
    expect(last(requests[0])).toMatch(/^Help\.\|Is {{ 7 \* 7 }} {% kept %}\?\|4\|e\.g\.\|\d{4}-\d\d-\d\d$/);
    expect(last(requests[1])).toContain("3 steps left");
  });

  it("still asks the question when a template leaves it out", async () => {
    const { requests } = await runTrial({ config: { system_prompt: "Be brief." }, script: ["done"] });
    expect(last(requests[0])).toBe("Be brief.\n\nWhat is it?");
  });
});

describe("react", () => {
  it("lists the tools in its prompt and only appends", async () => {
    const script = [`\`\`\`json\n${act("sky")}\n\`\`\``, act("sea", { server: null }), finish({ city: "Oslo" })];
    const { requests, trial } = await runTrial({ type: "react", tools, script });
    expect(said(requests[0].messages[0])).toMatch(
      /Server: kit\nTool: look\n.*\nArguments:\n {2}at: .*Where.* # required/,
    );
    expect(requests[2].tools).toBeUndefined();
    expect(requests.slice(1).map(last)).toEqual(["Result: saw sky", "Result: saw sea"]);
    expectAppendOnly(requests);
    expect(trial).toMatchObject({ answer: '{"city":"Oslo"}', callsPerTurn: [1, 1] });
  });

  it.each([
    ["prose", "I think so.", "could not be used"],
    ["cut JSON", act("sky").slice(0, -4), "could not be used"],
    ["a result", '{"thought": "t", "result": "r"}', "Noted"],
    ["an unknown tool", act("sky", { server: "other" }), "Did you mean kit__look?"],
    ["a list of arguments", act("sky", { arguments: [1] }), "not a JSON object"],
    ["an integer that cannot be sent", act("N").replace('"N"', "12345678901234567890"), "too large"],
  ])("runs nothing after %s and says why", async (_, reply, advice) => {
    const { requests, ofType } = await runTrial({ type: "react", tools, script: [reply, finish("x")] });
    expect(last(requests[1])).toContain(advice);
    expect(ofType("tool").filter(({ local }) => !local)).toEqual([]);
  });

  it.each([
    [JSON.stringify({ ...JSON.parse(act("sky")), answer: "first" }), "first"],
    ['{"city": "Oslo"}', '{"city":"Oslo"}'],
  ])("takes %s as the answer", async (reply, answer) => {
    const { trial } = await runTrial({ type: "react", tools, task: { output_format: { city: "" } }, script: [reply] });
    expect(trial).toMatchObject({ answer, turns: 1 });
  });

  it("rebuilds one user message from a user's templates each turn", async () => {
    const config = {
      system_prompt:
        "{{QUESTION}} in {{MAX_STEPS}} {{TOOLS_PROMPT}}{% if HISTORY is defined %} SO FAR {{HISTORY}}{% endif %}",
      tools_prompt: "<{{TOOLS_DESCRIPTION}}>",
    };
    const { requests } = await runTrial({ type: "react", tools, config, script: [act("sky"), finish("x")] });
    expect(requests.map(roles)).toEqual([["user"], ["user"]]);
    expect(last(requests[0])).toMatch(/^What is it\? in 5 <Server: kit[^]*>$/);
    expect(last(requests[1])).toMatch(/SO FAR Thought: hm\nAction: .*"sky".*\n\nResult: saw sky$/);
  });

  it("shows a chat's earlier answers in the form that it must reply in", async () => {
    const { runtime, program, requests } = await loadAgent({ type: "react", script: [finish("Oslo")] });
    const chat = await runtime.chat(program);
    for (const question of ["Where?", "Sure?"]) await chat.ask(question);
    await chat.close();
    expect(roles(requests[1])).toEqual(["system", "user", "assistant", "user"]);
    expect(JSON.parse(said(requests[1].messages[2]))).toHaveProperty("answer", "Oslo");
  });

  it("can page through a shortened result", async () => {
    const search = act("", { server: "alidade", tool: "search_result", arguments: { id: "r1", query: "needle" } });
    const long = [tool("look", () => `${"hay ".repeat(999)}needle 42 ${"hay ".repeat(999)}`)];
    const { requests } = await runTrial({
      type: "react",
      tools: long,
      config: { max_result_tokens: 100 },
      script: [act("x"), search, finish("x")],
    });
    expect(requests.slice(1).map((request) => last(request).includes("needle 42"))).toEqual([false, true]);
  });
});

describe("reflection", () => {
  const script = [act("sky"), '{"reflection": "try the sea"}', act("sea"), "enough", finish("x")];

  it("adds a review after each step that is not the last, outside the count of turns", async () => {
    const { requests, trial } = await runTrial({ type: "reflection", tools, script });
    expect([requests[2], requests[4]].map(last)).toEqual(["Reflection: try the sea", "Reflection: enough"]);
    expect(last(requests[3])).toMatch(/^Thought: hm[^]*Result: saw sea$/);
    expectAppendOnly([requests[1], requests[3]]);
    expect(trial).toMatchObject({ answer: "x", turns: 3 });
  });

  it("renders a user's reflection_prompt", async () => {
    const files = { "review.j2": "{{QUESTION}} / {{HISTORY}}" };
    const { requests } = await runTrial({
      type: "reflection",
      tools,
      script,
      files,
      config: { reflection_prompt: "review.j2" },
    });
    expect(last(requests[3])).toMatch(/^What is it\? \/ Thought[^]*Reflection: try the sea[^]*saw sea$/);
  });
});

describe("explore_and_exploit", () => {
  const script = [
    act("sky"),
    '{"purpose": "looks", "caveats": "slow"}',
    `<think>x</think>${finish("early")}`,
    act("sea"),
    finish("late"),
  ];
  const config = { exploration_phase_iterations: 2, max_iterations: 6 };

  it("takes notes and refuses answers while it explores", async () => {
    const { requests, trial } = await runTrial({ type: "explore_exploit", tools, config, script });
    expect(last(requests[2])).toBe("Notes on kit.look: looks slow");
    expect(requests[3].messages.slice(-2).map(said).join()).toMatch(/too early.*Exploration is over/);
    expect(trial).toMatchObject({ answer: "late", turns: 4 });
  });

  it("gives a user's template the phase, both countdowns and the notes", async () => {
    const system_prompt =
      "{{CURRENT_PHASE}} {{EXPLORATION_ITERATIONS_LEFT}} {{EXPLOITATION_ITERATIONS_LEFT}} [{{TOOL_KNOWLEDGE}}]\n{{QUESTION}}{{HISTORY}}";
    const { requests } = await runTrial({
      type: "explore_and_exploit",
      tools,
      config: { ...config, system_prompt },
      script,
    });
    expect([0, 2, 4].map((index) => last(requests[index]).split("\n")[0])).toEqual([
      "exploration 2 4 []",
      "exploration 1 4 [kit.look: looks slow]",
      "exploitation 0 3 [kit.look: looks slow]",
    ]);
  });

  it("leaves a turn for the answer when exploration would take them all", async () => {
    const { trial } = await runTrial({
      type: "explore_and_exploit",
      tools,
      config: { max_iterations: 2 },
      script: [finish("x")],
    });
    expect(trial).toMatchObject({ answer: "x", turns: 2 });
  });
});

it("harmony_react uses native calls, and reads channels that a server left in the text", async () => {
  const script = [
    look,
    '<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>commentary to=functions.kit__look <|constrain|>json<|message|>{"at": "sea"}<|call|>',
    '<|channel|>analysis<|message|>so<|end|><|start|>assistant<|channel|>final<|message|>{"a": 1}<|return|>',
  ];
  const { requests, trial } = await runTrial({ type: "harmony_react", tools, script });
  const [call, result] = requests[2].messages.slice(-2);
  expect([said(result), result.callId]).toEqual(["saw sea", call.toolCalls[0].id]);
  expect(trial.answer).toBe('{"a": 1}');
});

describe("wide", () => {
  async function notesFor(scheduler_mode) {
    const config = {
      scheduler_mode,
      max_iterations: 7,
      system_prompt: "mcpuniverse/agent/configs/function_call_prompt_scheduler.j2",
    };
    const { requests } = await runTrial({ type: "function_call_wide_research", tools, config, script: [look] });
    expectAppendOnly(requests);
    expect(said(requests[0].messages[0])).toMatch(/Today's date is \d{4}-/);
    expect(last(requests[6])).toMatch(/^This is your last step/);
    return requests.slice(0, 6).map(last);
  }

  it.each([
    ["constant", "333333"],
    ["descending", "332211"],
    ["ascending", "112233"],
    [{ 100: 1, 2: 4, 3: "2" }, "442111"],
    [{ 1: 3, 2: 2 }, "322222"],
  ])("asks for the widths of the schedule %j", async (mode, widths) => {
    expect((await notesFor(mode)).map((note) => /make (?:exactly )?(\d)/.exec(note)[1]).join("")).toBe(widths);
  });

  it("passes on dynamic text, leaves an automatic width to the model, and only counts steps without a schedule", async () => {
    expect((await notesFor({ dynamic: "Go wide." }))[1]).toBe("You have 6 steps left. Go wide.");
    expect((await notesFor("automatic"))[0]).toContain("from 1 to 4 calls");
    expect((await notesFor(null)).slice(0, 2)).toEqual(["What is it?", "You have 6 steps left."]);
  });

  it.each([["sideways"], [{ 10: 0 }], [{ soon: 2 }]])(
    "refuses the schedule %j before anything is spent",
    async (scheduler_mode) => {
      await expect(loadAgent({ type: "wide", config: { scheduler_mode }, script: [] })).rejects.toThrow(
        /^spec.yaml:3:\d+: .*(descending|above 0)/,
      );
    },
  );
});

it.each(
  "basic BasicAgent react ReAct function_call function-call fc FunctionCall function_call_wide_research function-call-wide-research fc_wide_research FunctionCallWideResearch function_call_wide_research_claude FunctionCallWideResearchClaude reflection Reflection explore_and_exploit explore_exploit ExploreAndExploit harmony_react HarmonyReAct".split(
    " ",
  ),
)("%s runs with MCP-Universe's common keys", async (type) => {
  const config = {
    name: "n",
    resources: [],
    use_llm_tool_api: "no",
    mcp_gateway_url: "",
    template_vars: {},
    tools_prompt: "mcpuniverse/agent/configs/tools_prompt.j2",
    summarize_tool_response: false,
  };
  const { trial } = await runTrial({ type, config, script: [finish("x")] });
  expect(trial).toMatchObject({ status: "passed", turns: 1 });
});
