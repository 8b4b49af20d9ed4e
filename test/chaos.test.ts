import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeGemini } from "#test/fake-gemini.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { specText } from "#test/spec.js";
import { expect, it, onTestFinished } from "vitest";

const SEED = 9;
const TASKS = 1667;
const PROVIDERS = { openai: fakeOpenAi, anthropic: fakeAnthropic, google: fakeGemini };

/** Each fault, and in how many of a thousand model calls it comes. */
const ODDS = { 429: 20, 500: 20, cut: 20, hang: 2 };
const TOOL_ODDS = { crash: 3, hang: 2, big: 4 };

function draw(odds, ...identity) {
  let roll = parseInt(hash("sha1", [SEED, ...identity].join()).slice(0, 8), 16) % 1000;
  return Object.keys(odds).find((fault) => (roll -= odds[fault]) < 0);
}

const isBeyondTheModel = (number) => number % 10 === 0;

/** A model that gives up when its tool fails, so that a fault which we graded would show as a wrong answer. */
function modelOf(provider, storm) {
  const seen = new Map();
  const inject = (fault) => fault && ((storm.injected[fault] = (storm.injected[fault] ?? 0) + 1), fault);
  return ({ question, turn, results }) => {
    const number = Number(/Number (\d+)/.exec(question)[1]);
    const call = `${number}/${turn}`;
    seen.set(call, (seen.get(call) ?? 0) + 1);
    const fault = storm.isOn && inject(number % 500 === 1 ? "500" : draw(ODDS, provider, call, seen.get(call)));
    if (fault === "429") return { status: 429, headers: { "retry-after": "0" } };
    if (fault === "500") return { status: 500 };
    if (fault === "hang") return { delayMs: 3_600_000 };
    const cut = fault === "cut";
    if (turn > 0)
      return {
        cut,
        text: isBeyondTheModel(number) || !/^(fine|é)/.test(results[0]) ? "I cannot say." : `It is ${number}.`,
      };
    const toolFault = storm.isOn && !cut && draw(TOOL_ODDS, provider, number);
    inject(toolFault && `tool ${toolFault}`);
    const reply = { result: { content: [{ type: "text", text: "fine" }], structuredContent: { total: 1 } } };
    return {
      cut,
      calls: [{ name: `tools__${toolFault || "reply"}`, arguments: toolFault === "big" ? { bytes: 20e6 } : reply }],
    };
  };
}

function specFor(types) {
  const server = repositoryPath("test/support/mcp/scripted-server.mjs");
  const launch = { command: process.execPath, args: [server, "read-only", "log=servers.log"], timeout: 15 };
  return specText([
    ...types.flatMap((type) => [
      {
        kind: "llm",
        spec: { name: `${type}-model`, type, config: { model_name: "any", stream: true, timeout: 15, max_retries: 3 } },
      },
      {
        kind: "agent",
        spec: { name: type, type: "function-call", config: { llm: `${type}-model`, servers: [{ name: "tools" }] } },
      },
    ]),
    { kind: "server", spec: { name: "tools", type: "stdio", config: launch } },
    { kind: "benchmark", spec: { agent: types, tasks: ["tasks.jsonl"] } },
  ]);
}

function residentMegabytes(pid) {
  try {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
  } catch {
    return 0;
  }
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

it(
  "accounts for 5,000 trials in a storm of faults, and grades none of the faults",
  { timeout: 1_200_000 },
  async () => {
    const storm = { isOn: true, injected: {} };
    const models = await Promise.all(Object.entries(PROVIDERS).map(([type, start]) => start(modelOf(type, storm))));
    onTestFinished(() => Promise.all(models.map((model) => model.close())));
    const env = Object.assign({}, ...models.map((model) => model.env));
    const taskFor = (_, number) =>
      JSON.stringify({
        question: `Number ${number}.`,
        evaluators: [{ func: "raw", op: "=", value: `It is ${number}.` }],
      });
    const cwd = project({
      "bench.yaml": specFor(Object.keys(PROVIDERS)),
      "tasks.jsonl": Array.from({ length: TASKS }, taskFor).join("\n"),
    });

    const run = alidade(["run", "bench.yaml", "--json", "--concurrency", "64"], { cwd, env });
    const memory = [];
    const sampler = setInterval(() => memory.push(residentMegabytes(run.child.pid)), 500);
    const { status, stderr, json } = await run.finally(() => clearInterval(sampler));

    const numberOf = ({ task }) => Number(task.split("#")[1]) - 1;
    const verdictOf = (trial) => (isBeyondTheModel(numberOf(trial)) ? "failed" : "passed");
    const { trials, summary } = json();
    expect([status, json().status, trials?.length], stderr.slice(-2000)).toEqual([3, "finished", 3 * TASKS]);
    expect(trials.filter((trial) => trial.status !== "errored" && trial.status !== verdictOf(trial))).toEqual([]);
    expect(summary.errored).toBeLessThan(trials.length / 5);
    expect(Object.keys(storm.injected)).toHaveLength(Object.keys(ODDS).length + Object.keys(TOOL_ODDS).length);
    expect(stderr).not.toMatch(/^\s+at .*:\d+/m);

    const quarter = (which) => median(memory.slice(((which - 1) * memory.length) >> 2, (which * memory.length) >> 2));
    expect(quarter(4)).toBeLessThan(2 * quarter(2));

    const started = readFileSync(join(cwd, "servers.log"), "utf8").matchAll(/"pid":(\d+),"method":"start"/g);
    expect(Array.from(started, ([, pid]) => pid).filter(residentMegabytes)).toEqual([]);
    console.info({
      ...summary,
      injected: storm.injected,
      megabytesByQuarter: [1, 2, 3, 4].map(quarter),
      peak: Math.max(...memory),
    });

    storm.isOn = false;
    const resumed = (await alidade(["run", "--resume", "last", "--json"], { cwd, env })).json();
    // A resume keeps the replies that were paid for, so a call that crashed the server is made again.
    expect(resumed.trials.filter((trial) => trial.status !== "errored" && trial.status !== verdictOf(trial))).toEqual(
      [],
    );
    expect(resumed.summary.errored).toBeLessThan(summary.errored);
  },
);
