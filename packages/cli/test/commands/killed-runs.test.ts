import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

import { openStore } from "@alidade/core";
import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";

const TASKS = 400;
const KILLS = 50;

// `claim` fails on a number that is already claimed, so a try that was not cleaned up changes a verdict.
const PLUGIN = `
  import { rmSync, writeFileSync } from "node:fs";
  import { defineCleanup, definePlugin, defineServer, defineTool, z } from ${JSON.stringify(repositoryPath("packages/core/dist/index.js"))};
  const input = z.object({ number: z.number() });
  const claim = ({ number }) => (writeFileSync("claims/" + number, "", { flag: "wx" }), String(number));
  export default definePlugin({
    name: "claims",
    servers: [defineServer({ name: "claims", isolation: "shared", tools: [
      defineTool({ name: "read", description: "Reads.", input, readOnly: true, run: ({ number }) => String(number) }),
      defineTool({ name: "claim", description: "Claims.", input, readOnly: false, run: claim }),
    ] })],
    cleanups: [defineCleanup({ name: "release", args: input, run: async ({ number }) => rmSync("claims/" + number, { force: true }) })],
  });`;

const SPEC = `
kind: plugins
spec: { use: [./plugin.mjs] }
---
kind: llm
spec: { name: model, type: openai, config: { model_name: gpt-4.1 } }
---
kind: agent
spec: { name: agent, type: function-call, config: { llm: model, servers: [{ name: claims }] } }
---
kind: benchmark
spec: { agent: agent, tasks: [tasks.jsonl] }
`;

const writes = (number) => number % 2 === 0;
const taskFor = (number) => ({
  question: `Number ${number}.`,
  evaluators: [{ func: "raw", op: "=", value: String(number % 7 === 0 ? -1 : number) }],
  cleanups: writes(number) ? [{ cleanup_func: "release", cleanup_args: { number } }] : [],
});

async function finishedIn(cwd) {
  const file = join(cwd, ".alidade/alidade.db");
  if (!existsSync(file)) return undefined;
  const store = await openStore(file);
  const [run] = (await store.runs()).items;
  const finished = new Set();
  if (run) for await (const { position } of store.trials(run.id)) finished.add(position);
  await store.close();
  return run && finished;
}

it(
  `a run killed at ${KILLS} random moments resumes to the same verdicts, and pays for no finished trial twice (known failure 38)`,
  { timeout: 900_000 },
  async () => {
    let finished;
    let onRequest = () => {};
    const paidTwice = [];
    const model = await fakeOpenAi(({ question, turn, results }) => {
      const number = Number(/Number (\d+)/.exec(question)[1]);
      if (finished?.has(number)) paidTwice.push(number);
      onRequest();
      const name = turn === 1 && writes(number) ? "claims__claim" : "claims__read";
      return {
        delayMs: number % 5,
        ...(turn < 2 ? { calls: [{ name, arguments: { number } }] } : { text: results.at(-1) }),
      };
    });
    onTestFinished(() => model.close());
    const tasks = Array.from({ length: TASKS }, (_, number) => JSON.stringify(taskFor(number))).join("\n");
    const files = { "bench.yaml": SPEC, "plugin.mjs": PLUGIN, "tasks.jsonl": tasks, "claims/.keep": "" };
    const verdictsOf = async (run) =>
      (await run).json().trials.map(({ task, status, answer }) => [task, status, answer]);
    const start = (cwd) =>
      alidade(["run", "bench.yaml", "--json", "--concurrency", "4", ...(finished ? ["--resume", "last"] : [])], {
        cwd,
        env: model.env,
      });

    const undisturbed = await verdictsOf(start(project(files)));
    expect(undisturbed.filter(([, status]) => status === "failed")).toHaveLength(Math.ceil(TASKS / 7));

    const cwd = project(files);
    // A moment is some model calls and some milliseconds in. With no calls, it falls in start-up or in recovery.
    const moments = fc.sample(fc.tuple(fc.integer({ min: -4, max: 20 }), fc.nat(999)), {
      seed: 38,
      numRuns: KILLS,
      unbiased: true,
    });
    for (const [calls, permille] of moments) {
      const run = start(cwd);
      let left = calls;
      if (calls > 0) await Promise.race([run, new Promise((resolve) => (onRequest = () => --left === 0 && resolve()))]);
      const called = new Promise((resolve) => (onRequest = resolve));
      await (calls > 0 ? delay(permille / 200) : Promise.race([delay(permille), called]));
      run.child.kill("SIGKILL");
      const { status, stderr } = await run;
      expect(status, stderr).toBeNull();
      finished = await finishedIn(cwd);
    }

    expect(finished.size).toBeGreaterThan(KILLS);
    expect(await verdictsOf(start(cwd))).toEqual(undisturbed);
    expect(paidTwice).toEqual([]);
    expect(readdirSync(join(cwd, "claims"))).toEqual([".keep"]);
  },
);
