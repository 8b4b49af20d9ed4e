import { match } from "node:assert/strict";

import { jsonLines, numbered } from "../../test/support/spec.js";
import { alidadeJob, type Job } from "../suite/measure.js";
import type { Scenario } from "./scenario.js";

const SPEC = `
kind: llm
spec: { name: model, type: openai }
---
kind: agent
spec: { name: solver, type: function-call, config: { llm: model } }
---
kind: benchmark
spec: { tasks: [tasks/*] }
`;

const task = (index: number): object => ({
  question: `Question ${index}. ${"Which cities lie on the route, and how far apart are they? ".repeat(5)}`,
  output_format: { city: "<name>", stops: [{ name: "<name>" }] },
  use_specified_server: true,
  mcp_servers: [{ name: "date" }, { name: "calculator" }],
  evaluators: [
    { func: "json -> get(city)", op: "=", value: `City ${index}` },
    { func: "json -> get(stops) -> len", op: ">=", value: (index % 7) + 1 },
  ],
});

const LAYOUTS: Record<string, (tasks: object[]) => Job["files"]> = {
  "JSON Lines": (tasks) => ({ "tasks/all.jsonl": jsonLines(tasks) }),
  "a file for each task": (tasks) => Object.fromEntries(tasks.map((task, index) => [`tasks/${index}.json`, task])),
};

export const checkScenarios = Object.entries(LAYOUTS).map(([layout, filesOf]): Scenario => ({
  size: 1000,
  unit: "tasks",
  at(size) {
    const verify = (stdout: string): void => match(stdout.replaceAll(",", ""), new RegExp(`\\b${size} tasks`));
    return {
      files: { "bench.yaml": SPEC, ...filesOf(numbered(size, task)) },
      cases: [{ name: `\`check\`, ${layout}`, job: { ...alidadeJob("check", "bench.yaml"), verify } }],
    };
  },
}));
