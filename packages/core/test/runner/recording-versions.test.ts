import { readFileSync } from "node:fs";

import { defineAgent, defineOp, ref, z } from "@alidade/core";
import { expect, it } from "vitest";

import { specText, task } from "#test/spec.js";
import { setUp, statuses, tool } from "./harness.js";

const never = () => {
  throw new Error("A replay must not call this.");
};

/** It writes its own prompts, so that no change to a built-in agent can make the fixture miss. */
const asker = defineAgent({
  type: "asker",
  config: z.object({ llm: ref("llm") }),
  async run({ question }, { config, generate, tools, now }) {
    const toolbox = await tools();
    const { message } = await generate(config.llm, { prompt: `${question} (${(await now()).getUTCFullYear()})` });
    const [{ result }] = await toolbox.run(message.toolCalls);
    return { text: result.content[0].text };
  },
});

const known = defineOp({
  name: "known",
  run: async (actual, context) => ({ passed: actual === (await context.lookUp("capital", "France", never)) }),
});

function replay(recording) {
  const documents = [
    { kind: "llm", spec: { name: "model", type: "fake" } },
    { kind: "agent", spec: { name: "agent", type: "asker", config: { llm: "model", servers: [{ name: "kit" }] } } },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks.jsonl"] } },
  ];
  return setUp({
    script: never,
    tools: [tool("echo", never)],
    plugin: { agents: [asker], ops: [known] },
    tasks: ["Paris", "Lyon"].map((city) => task(city, "", { evaluators: [{ func: "raw", op: "known" }] })),
    files: {
      "bench.yaml": specText(documents),
      "tape.jsonl": recording,
    },
  }).run({ replay: "tape.jsonl" });
}

// A real run wrote this file. Never make it again: add one for each later version.
const VERSION_1 = new URL("fixtures/version-1.jsonl", import.meta.url);

it("replays a recording of version 1", async () => {
  expect(statuses(await replay(readFileSync(VERSION_1, "utf8")))).toEqual(["passed", "failed"]);
});

it("refuses a recording of a newer version", async () => {
  const newer = readFileSync(VERSION_1, "utf8").replace('"version":1', '"version":99');
  await expect(replay(newer)).rejects.toThrow(/tape\.jsonl:1: .*version 99.*Upgrade/);
});
