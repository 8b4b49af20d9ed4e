import { setImmediate as tick } from "node:timers/promises";

import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { agent, barrier, flowOf, prepare, runFlow, workflow } from "./harness.js";

const ask = (prompt, more) => ({ llm: "model", prompt, ...more });
const echo = (text, more) => ({ server: "echo", tool: "echo_tool", arguments: { text }, ...more });
const echoing = ({ prompt }) => prompt;
const shape = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const NAMES = shape({ names: { type: "array", items: { type: "string" } } });
const answerOf = async (steps, result) => (await runFlow([flowOf(steps, result)], echoing)).answer;

describe("scheduling", () => {
  test("steps start when what they read is ready, in whatever order they are written", async () => {
    const meet = barrier(2);
    const flow = flowOf({ both: { text: "{{ left }}+{{ right }}" }, left: ask("L"), right: ask("R") }, "both");
    expect((await runFlow([flow], async ({ prompt }) => (await meet(), prompt))).answer).toBe("L+R");
  });

  test("`after` orders steps that share no value", async () => {
    const { asked } = await runFlow([flowOf({ last: ask("2", { after: ["first"] }), first: ask("1") })], echoing);
    expect(asked.map(({ prompt }) => prompt)).toEqual(["1", "2"]);
  });

  test("a map keeps the order of its items, and exactly its limit in flight", async () => {
    let [running, most] = [0, 0];
    const meet = barrier(3);
    const each = { map: "{{ range(9) | list }}", concurrency: 3, do: ask("{{ item }}/{{ index }}") };
    const { answer } = await runFlow([flowOf({ each })], async ({ prompt }) => {
      most = Math.max(most, ++running);
      await meet();
      await tick();
      running--;
      return prompt;
    });
    expect(JSON.parse(answer)).toEqual([...Array(9).keys()].map((index) => `${index}/${index}`));
    expect(most).toBe(3);
  });

  test("a failing item cancels those in flight, and no more start", async () => {
    const each = { map: "{{ range(50) | list }}", concurrency: 2, do: ask("n{{ item }}") };
    const trial = await runFlow([flowOf({ each })], ({ prompt }) =>
      prompt === "n1" ? { text: "No.", finish: "refusal" } : { text: "late", delay: 600 },
    );
    expect([trial.status, trial.stop, trial.asked.length]).toEqual(["failed", "refusal", 2]);
  });

  test("span paths do not depend on concurrency or on who finishes first", async () => {
    const pathsAt = async (concurrency) => {
      const each = { map: "{{ [3, 1, 2] }}", concurrency, steps: { one: ask("{{ item }}"), two: { agent: "a" } } };
      const trial = await runFlow([agent("a"), flowOf({ each })], ({ prompt }) => ({
        text: prompt,
        delay: (Number(prompt) || 0) / 200,
      }));
      return trial
        .ofType("model")
        .map(({ path, reply }) => `${path} ${reply.message.text}`)
        .toSorted();
    };
    const serial = await pathsAt(1);
    expect(serial.slice(0, 2)).toEqual(["flow/each/item[0]/one 3", "flow/each/item[0]/two/a Q?"]);
    expect(await pathsAt(3)).toEqual(serial);
  });

  test("a chain of 1,000 steps, written backwards, runs", async () => {
    const steps = { s0: { apply: 0 } };
    for (let index = 1000; index > 0; index--) steps[`s${index}`] = { apply: `{{ s${index - 1} + 1 }}` };
    expect(await answerOf(steps, "s1000")).toBe("1000");
  });

  test("any acyclic graph gives what evaluating it in order gives", async () => {
    const links = fc.array(fc.uniqueArray(fc.nat(20), { maxLength: 3 }), { minLength: 1, maxLength: 10 });
    const property = fc.asyncProperty(links, async (all) => {
      const reads = all.map((some, index) => some.filter(() => index > 0).map((other) => other % index));
      const expected = [];
      for (const [index, others] of reads.entries())
        expected.push(`${index}(${others.map((other) => expected[other])})`);
      const steps = reads.map((others, index) => [
        `s${index}`,
        ask(`${index}(${others.map((other) => `{{ s${other} }}`)})`),
      ]);
      const answer = await answerOf(
        Object.fromEntries(steps.toReversed()),
        steps.map(([id]) => id),
      );
      expect(JSON.parse(answer)).toEqual(expected);
    });
    await fc.assert(property, { seed: 4, numRuns: 12 });
  });
});

describe("steps", () => {
  test("an llm step's shape is validated, with one repair turn", async () => {
    const flow = flowOf(
      { list: ask("List", { output: NAMES, system: "Be brief." }) },
      "list.names -> foreach -> upper",
    );
    const mended = await runFlow([flow], ({ turn }) => ({ json: { names: turn === 0 ? "Ada" : ["Ada"] } }));
    expect([mended.answer, mended.asked.length]).toEqual(['["ADA"]', 2]);
    expect(mended.asked[0].request.messages[0]).toEqual({ role: "system", text: "Be brief." });
    const stubborn = await runFlow([flow], () => ({ json: {} }));
    expect([stubborn.status, stubborn.stop, stubborn.asked.length]).toEqual(["failed", "invalid-output", 2]);
  });

  test("an agent's declared output arrives as a value", async () => {
    const documents = [agent("a", { output: NAMES }), flowOf({ list: { agent: "a" } }, "{{ list.names | join('+') }}")];
    expect((await runFlow(documents, () => ({ json: { names: ["x", "y"] } }))).answer).toBe("x+y");
  });

  test("only the answering step gets the output format", async () => {
    const pick = { switch: "first", cases: { yes: { steps: { note: ask("note"), end: ask("end {{ note }}") } } } };
    const task = { output_format: { city: "<CITY>" } };
    const { asked } = await runFlow([flowOf({ first: ask("first"), pick })], () => "yes\n", { task });
    expect(asked.map(({ prompt }) => prompt.includes("<CITY>"))).toEqual([false, false, true]);
  });

  test("a switch runs one case, or its default, or fails the trial", async () => {
    const cases = { 2: { text: "two" }, true: { text: "so" } };
    expect(await answerOf({ pick: { switch: "{{ question | length }}", cases } })).toBe("two");
    expect(await answerOf({ pick: { switch: "{{ 'Q' in question }}", cases } })).toBe("so");
    expect(await answerOf({ pick: { switch: "{{ 'constructor' }}", cases, default: { text: "else" } } })).toBe("else");
    const trial = await runFlow([flowOf({ pick: { switch: "question", cases } })], echoing);
    expect(trial).toMatchObject({ status: "failed", stop: "no-match", notices: expect.stringContaining("`Q?`") });
  });

  test("a loop ends on `until`, or at its bound", async () => {
    const count = (more) => ({
      n: { loop: 4, initial: 10, steps: { next: { apply: "{{ previous + round }}" } }, ...more },
    });
    expect(await answerOf(count({ until: "{{ next > 12 }}" }))).toBe("13");
    expect(await answerOf(count({ until: "{{ next > 99 }}" }))).toBe("20");
    const trial = await runFlow([flowOf(count({ until: "{{ next > 99 }}", must_finish: true }))], echoing);
    expect(trial).toMatchObject({ status: "failed", stop: "step-limit" });
  });

  test("a time limit ends a loop that never waits", async () => {
    const { run } = await prepare([flowOf({ spin: { loop: 1e9, steps: { n: { apply: "round" } } } })], echoing);
    expect(await run({ timeLimit: 0.05 })).toMatchObject({ status: "failed", stop: "time-limit" });
  });

  test("a tool's arguments keep their types, and big integers stay exact", async () => {
    const later = {
      server: "date",
      tool: "add_days",
      arguments: { date: "2026-03-02", days: "{{ question | length }}" },
    };
    expect(await answerOf({ later })).toBe("2026-03-04 (Wednesday)");
    const big = { server: "calculator", tool: "calculate", arguments: { expression: "3 ** 50" } };
    expect(await answerOf({ big, n: { apply: "big -> json" } }, ["n", "n = {{ n }}"])).toBe(
      `[${3n ** 50n},"n = ${3n ** 50n}"]`,
    );
  });

  test("a tool's error fails the trial unless allowed, and an unknown tool stops the run before it starts", async () => {
    const bad = { server: "calculator", tool: "calculate", arguments: { expression: "1 / 0" } };
    expect(await runFlow([flowOf({ bad })], echoing)).toMatchObject({ status: "failed", stop: "tool-error" });
    expect(await answerOf({ bad: { ...bad, allow_error: true } })).toMatch(/zero/i);
    const unknown = runFlow([flowOf({ bad: { ...bad, tool: "calculat" } })], echoing);
    await expect(unknown).rejects.toMatchObject({ diagnostics: [{ code: "unknown-tool" }] });
  });

  test("a tool step keeps its server when the task has others, and obeys the task's permissions for it", async () => {
    const withServer = (server) =>
      runFlow([flowOf({ say: echo("hi") })], echoing, { task: { use_specified_server: true, mcp_servers: [server] } });
    expect((await withServer({ name: "date" })).answer).toBe("hi");
    const denied = await withServer({ name: "echo", permissions: [{ tool: "echo_tool", action: "reject" }] });
    expect(denied).toMatchObject({ status: "failed", stop: "tool-error" });
  });

  test.each(["reply -> json -> get(x)", "{{ reply + 1 }}"])(
    "a reply that does not suit `%s` fails its own trial only",
    async (edge) => {
      const trial = await runFlow([flowOf({ reply: ask("prose") }, edge)], echoing);
      expect(trial).toMatchObject({ status: "failed", stop: "invalid-output" });
    },
  );
});

describe("a serialised graph", () => {
  async function edited(edit) {
    const { program, run } = await prepare(
      [agent("a"), agent("b"), workflow("chain", { agents: ["a", "b"] })],
      ({ who, prompt }) => `${who}(${prompt})`,
    );
    const declaration = program.agents.get("flow");
    declaration.graph = JSON.parse(edit(JSON.stringify(declaration.graph)));
    return run();
  }

  test("is what runs", async () => {
    expect((await edited((json) => json)).answer).toBe("b(a(Q?))");
    expect((await edited((json) => json.replace('"agent":"b"', '"agent":"a"'))).answer).toBe("a(a(Q?))");
    expect((await edited((json) => json.replace('"source":"link_1"', '"source":"link_1 -> upper"'))).answer).toBe(
      "b(A(Q?))",
    );
  });

  test.each(["link_2", "nothing"])("is an error, not a hang, when its first step reads `%s`", async (name) => {
    const trial = await edited((json) => json.replace('"source":"question"', `"source":"${name}"`));
    expect(trial).toMatchObject({ status: "errored", error: { code: "invalid-graph" } });
  });
});
