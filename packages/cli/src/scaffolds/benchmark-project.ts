import { toYaml } from "@alidade/dsl/spec";

import type { ImportedServers } from "./imported-servers.js";
import { envFileLine } from "./private-values.js";
import type { ProjectFiles } from "./write-project.js";

export const BENCHMARK_IGNORES = [".env", ".alidade/"];

/** A project that passes with no key: on the user's servers where given, and else on built-in ones. */
export function benchmarkFiles(servers: ImportedServers | undefined): ProjectFiles {
  return servers ? onOwnServers(servers) : ON_BUILT_IN_SERVERS;
}

/** JSON text is also YAML, whatever a server is called. */
const scalar = (name: string): string => (/^[a-z][\w-]*$/i.test(name) ? toYaml([name]).trim() : JSON.stringify(name));

function spec(rules: string, servers: readonly string[], declarations = ""): string {
  return `# A scripted model needs no key. For a real one, run with --model openai/gpt-5, or change \`type\` and \`config\`.
kind: llm
spec:
  name: model
  type: scripted
  config:
    rules:
${rules}
---
${declarations}kind: agent
spec:
  name: assistant
  type: function-call
  config:
    llm: model
    instruction: Answer the question. Use the tools for facts, sums and dates.
    max_iterations: 10
    # The model can call every tool of these. To allow only some, add \`tools: [a_tool, another]\` under a name.
    servers:
${servers.map((name) => `      - name: ${scalar(name)}`).join("\n")}
---
kind: benchmark
spec:
  agent: assistant
  tasks: [tasks/*.yaml]
`;
}

const ON_BUILT_IN_SERVERS: ProjectFiles = {
  "benchmark.yaml": spec(
    `      - match: pallets
        turns:
          - { call: calculate, arguments: { expression: 37 * 48 } }
          - template: '{"boxes": {{ result }}}'
      - match: How many days
        turns:
          - { call: days_between, arguments: { start: "2026-02-14", end: "2026-06-01" } }
          - template: '{"days": {{ result }}}'`,
    ["calculator", "date"],
  ),
  "tasks/boxes.yaml": `category: arithmetic
question: A lorry carries 37 pallets of 48 boxes each. How many boxes does it carry?
output_format:
  boxes: "[number]"
evaluators:
  - func: json -> get(boxes) -> number
    op: "="
    value: 1776
  - desc: The calculator was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: calculator
`,
  "tasks/days.yaml": `category: dates
question: How many days after 14 February 2026 is 1 June 2026?
output_format:
  days: "[number]"
evaluators:
  - func: json -> get(days) -> number
    op: "="
    value: 107
# \`alidade check\` tries these answers, so that a wrong check is found before a token is spent.
examples:
  pass: ['{"days": 107}']
  fail: ['{"days": 108}']
`,
};

function onOwnServers({ documents, variables }: ImportedServers): ProjectFiles {
  const names = documents.map(({ spec: { name } }) => name);
  const rules = `      - match: Are you ready
        turns:
          - text: '{"ready": true}'`;
  const envFile = (valueOf: (value: string) => string): string =>
    Array.from(variables, ([name, value]) => envFileLine(name, valueOf(value))).join("");
  return {
    "benchmark.yaml": spec(rules, names, `${toYaml(documents)}---\n`),
    "tasks/ready.yaml": `# This calls no tool. It passes once every server starts and lists its tools.
question: Are you ready? Answer without calling a tool.
output_format:
  ready: "[true or false]"
evaluators:
  - func: json -> get(ready)
    op: "="
    value: true
`,
    "tasks/mine.yaml.example": `# Fill this in, drop .example from its name, and run with --model.
question: A question that only your server's tools can answer.
output_format:
  answer: "[the answer]"
evaluators:
  - func: json -> get(answer)
    op: "="
    value: The right answer
  - desc: The server was used
    func: calls -> foreach -> get(server) -> collect
    op: contain
    value: ${scalar(names[0] ?? "")}
`,
    ...(variables.size > 0 && { ".env": envFile((value) => value), ".env.example": envFile(() => "") }),
  };
}
