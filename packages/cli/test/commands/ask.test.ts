import { describe, expect, it, onTestFinished } from "vitest";

import { alidade, project } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";

import { onTerminal, says, spec } from "./support.js";

const calculating = {
  turns: [
    { text: "Let me see.", call: "calculate", arguments: { expression: "6*7" } },
    { template: "It is {{ result }}." },
  ],
};
const calculator = (permissions = []) => ({ agent: { servers: [{ name: "calculator", permissions }] } });

describe("ask", () => {
  it("gives a pipe the answer alone, for a question from an argument or stdin", async () => {
    const cwd = project({ "spec.yaml": spec([calculating], calculator()) });
    expect(await alidade(["ask", "spec.yaml", "6 by 7?"], { cwd })).toMatchObject({ status: 0, stdout: "It is 42.\n" });
    const { json } = await alidade(["ask", "spec.yaml", "--json"], { cwd, input: "6 by 7?\n" });
    expect(json()).toMatchObject({ answer: "It is 42.", stop: "answered", turns: 2 });
  });

  it("exits 1 when the agent stops without an answer, and 3 when the provider fails", async () => {
    const rules = [{ match: "refuse", turns: [{ finish: "refusal" }] }, { turns: [{ error: "bad-key" }] }];
    const cwd = project({ "spec.yaml": spec(rules) });
    expect((await alidade(["ask", "spec.yaml", "refuse"], { cwd })).status).toBe(1);
    const broken = await alidade(["ask", "spec.yaml", "other", "--json"], { cwd });
    expect([broken.status, broken.json().error.code]).toEqual([3, "bad-key"]);
  });

  it("lists the agents when --agent names none of them", async () => {
    const cwd = project({ "spec.yaml": spec([says("yes")]) });
    const { status, stderr } = await alidade(["ask", "spec.yaml", "?", "--agent", "other"], { cwd });
    expect(status).toBe(2);
    expect(stderr).toContain("one of: solver");
  });
});

describe("a chat", () => {
  it("streams each answer once, remembers earlier turns, and ends at Ctrl-D", async () => {
    const fake = await fakeOpenAi(({ index }) => `Reply number ${index + 1}.`);
    onTestFinished(() => fake.close());
    const cwd = project({ "spec.yaml": spec([says("unused")]) });
    const terminal = onTerminal(["ask", "spec.yaml", "--model", "openai/gpt-5"], { cwd, env: fake.env });
    await terminal.shows("Chatting with solver");
    terminal.type("My word is heron.\r");
    await terminal.shows(/Reply number 1\.\n1 turn/);
    terminal.type("What was it?\r");
    await terminal.shows(/Reply number 2\.\n1 turn/);
    terminal.type("\u0004");
    expect(await terminal.status).toBe(0);
    expect(terminal.text().match(/Reply number/g)).toHaveLength(2);
    expect(fake.requests[1].body.stream).toBe(true);
    expect(JSON.stringify(fake.requests[1].body)).toMatch(/heron.*Reply number 1/);
  });

  it("takes a review's reply as that and not as a question, and ends at Ctrl-C", async () => {
    const cwd = project({
      "spec.yaml": spec([calculating], calculator([{ tool: "calculate", action: "human_review" }])),
    });
    const terminal = onTerminal(["ask", "spec.yaml"], { cwd });
    await terminal.shows("Chatting with solver");
    terminal.type("6 by 7?\r");
    await terminal.shows("Allow it?");
    terminal.type("y\r");
    await terminal.shows(/It is 42\.\n2 turns/);
    terminal.type("\u0003");
    expect(await terminal.status).toBe(130);
    expect(terminal.text().match(/Let me see/g)).toHaveLength(1);
  });
});
