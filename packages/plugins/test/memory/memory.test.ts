import { Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

import { agentDocument, loadAgent, runTrial, said } from "#test/agent-trial.js";
import { startRedis } from "#test/services.js";

let server;
beforeAll(async () => (server = await startRedis()));
afterAll(() => server.stop());

const redisAt = ({ port }, more) => ({ type: "redis", host: "127.0.0.1", port, ...more });

/** The main agent asks `keeper` three questions in turn, and answers with all that `keeper` could see the last time. */
const interview = (memory) => ({
  config: { agent_tools: ["keeper"] },
  documents: [agentDocument("keeper", "basic", { memory })],
  script({ messages, tools }, { turn, results }) {
    if (!tools) return said(messages.at(-1)) === "three" ? messages.map(said).join() : "ok";
    return turn
      ? results.at(-1)
      : { calls: ["one", "two", "three"].map((question) => ({ call: "keeper", arguments: { question } })) };
  },
});

describe.each([
  ["ram", (more) => ({ type: "in-memory", ...more })],
  ["redis", (more) => redisAt(server, more)],
])("%s memory", (_, memory) => {
  it("recalls the exchanges of its own trial and of no other", async () => {
    const { result } = await runTrial({ ...interview(memory()), repeat: 3 });
    expect(result.trials.map(({ answer }) => answer)).toEqual(Array(3).fill("one,ok,two,ok,three"));
  });

  it("drops the oldest exchanges, whole", async () => {
    expect((await runTrial(interview(memory({ max_num_records: 3 })))).trial.answer).toBe("two,ok,three");
  });

  it("shows a chat's earlier turns once", async () => {
    const { runtime, program, requests } = await loadAgent({
      type: "basic",
      config: { memory: memory() },
      script: ["ok"],
    });
    const chat = await runtime.chat(program);
    for (const question of ["one", "two", "three"]) await chat.ask(question);
    await chat.close();
    expect(requests[2].messages.map(said).join()).toBe("one,ok,two,ok,three");
  });
});

it("keeps nothing without a memory", async () => {
  expect((await runTrial(interview(undefined))).trial.answer).toBe("three");
});

it("expires its keys, replays without Redis, and errors when a live run cannot reach it", async () => {
  const own = await startRedis();
  const { runtime, program, cwd } = await runTrial(interview({ type: "redis", url: own.url, expiration_time: 300 }), {
    record: "run.jsonl",
  });
  const client = new Redis(own.url);
  const [key] = await client.keys("alidade:memory:*");
  expect(await client.ttl(key)).toBeGreaterThan(0);
  client.disconnect();
  await own.stop();

  expect((await runtime.run(program, { replay: `${cwd}/run.jsonl` })).trials[0].answer).toBe("one,ok,two,ok,three");
  const { trials } = await runtime.run(program);
  expect(trials[0]).toMatchObject({ status: "errored", error: { code: "memory-failed" } });
  expect(trials[0].error.message).toContain("ECONNREFUSED");
});
