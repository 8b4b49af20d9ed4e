import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { specText } from "../../test/support/spec.js";
import type { ChainTask } from "./chain.js";
import { PEERS } from "./install.js";
import { alidadeJob, inRepository, type Job, nodeJob } from "./measure.js";

export interface Suite {
  tasks: ChainTask[];
  modelUrl: string;
  server: { command: string; args: string[] };
}

export type Contestant = (suite: Suite) => Job;

export function modelVariables({ modelUrl }: Suite): Record<string, string> {
  return {
    OPENAI_API_KEY: "bench-key-not-real",
    OPENAI_BASE_URL: `${modelUrl}/v1`,
    ANTHROPIC_API_KEY: "bench-key-not-real",
    ANTHROPIC_BASE_URL: modelUrl,
    GEMINI_API_KEY: "bench-key-not-real",
    GOOGLE_GEMINI_BASE_URL: modelUrl,
  };
}

export function passedExactly(trials: number): (stdout: string) => void {
  return (stdout) => equal((JSON.parse(stdout) as { summary: { passed: number } }).summary.passed, trials);
}

/** The spec, tasks and server list that both MCP-Universe and Alidade run. */
function specFiles(
  { tasks, server }: Suite,
  llm: object = { type: "openai", config: { model_name: "gpt-4.1" } },
): Record<string, unknown> {
  const taskFiles = tasks.map(({ question, answer }, index): [string, unknown] => [
    `tasks/${index}.json`,
    { question, evaluators: [{ func: "raw", op: "contain", value: answer }] },
  ]);
  const agent = { llm: "model", instruction: "Use the tools.", max_iterations: 250, servers: [{ name: "chain" }] };
  const documents = [
    { kind: "llm", spec: { name: "model", ...llm } },
    { kind: "agent", spec: { name: "agent", type: "function_call", config: agent } },
    { kind: "benchmark", spec: { description: "Chains", agent: "agent", tasks: taskFiles.map(([name]) => name) } },
  ];
  return {
    "bench.yaml": specText(documents),
    "server_list.json": { chain: { stdio: server } },
    ...Object.fromEntries(taskFiles),
  };
}

export const alidade =
  (...flags: string[]): Contestant =>
  (suite) => ({
    ...alidadeJob("run", "bench.yaml", "--servers", "server_list.json", "--json", ...flags),
    files: specFiles(suite),
    env: modelVariables(suite),
    verify: passedExactly(suite.tasks.length),
  });

function reportingPeer(
  suite: Suite,
  job: Pick<Job, "command" | "args">,
  files: Job["files"] = { "suite.json": suite },
): Job {
  const verify = (stdout: string): void => equal(/^passed (\d+)$/m.exec(stdout)?.[1], String(suite.tasks.length));
  return { ...job, files, env: { ...modelVariables(suite), PYTHONDONTWRITEBYTECODE: "1" }, verify };
}

function pythonJob(peer: string, ...args: string[]): Pick<Job, "command" | "args"> {
  return { command: join(PEERS, peer, "venv/bin/python"), args: [inRepository(`bench/peers/run_${peer}.py`), ...args] };
}

export const vercel =
  (atOnce: number): Contestant =>
  (suite) =>
    reportingPeer(suite, nodeJob(join(PEERS, "vercel/vercel.mjs"), "suite.json", String(atOnce)));

export const inspect =
  (...atOnce: number[]): Contestant =>
  (suite) =>
    reportingPeer(suite, pythonJob("inspect", "suite.json", ...atOnce.map(String)));

export const mcpUniverse: Contestant = (suite) => reportingPeer(suite, pythonJob("mcpuniverse"), specFiles(suite));

/** Only its Anthropic provider loops over MCP tools. */
export const promptfoo =
  (...flags: string[]): Contestant =>
  (suite) => ({
    ...nodeJob(
      join(PEERS, "promptfoo/node_modules/.bin/promptfoo"),
      "eval",
      "-c",
      "config.json",
      "-o",
      "out.json",
      ...flags,
    ),
    files: {
      "config.json": {
        prompts: ["{{question}}"],
        providers: [
          {
            id: "anthropic:messages:claude-sonnet-4-5",
            config: { mcp: { enabled: true, server: { name: "chain", ...suite.server } } },
          },
        ],
        tests: suite.tasks.map(({ question, answer }) => ({
          vars: { question },
          assert: [{ type: "contains", value: answer }],
        })),
      },
    },
    env: {
      ...modelVariables(suite),
      PROMPTFOO_DISABLE_TELEMETRY: "1",
      PROMPTFOO_DISABLE_UPDATE: "1",
      PROMPTFOO_CONFIG_DIR: ".promptfoo",
    },
    verify(_, folder) {
      const output = JSON.parse(readFileSync(join(folder, "out.json"), "utf8")) as {
        results: { stats: { successes: number } };
      };
      equal(output.results.stats.successes, suite.tasks.length);
    },
  });
