import { describe, expect, it } from "vitest";

import { alidade, project } from "#test/command.js";

const SPEC = (...use) => `
kind: plugins
spec:
  use: ${JSON.stringify(use)}
---
kind: llm
spec: { name: model, type: scripted, config: { rules: [{ turns: [{ text: "2" }] }] } }
---
kind: agent
spec: { name: solver, type: basic, config: { llm: model } }
---
kind: benchmark
spec:
  tasks:
    - { question: q, evaluators: [{ func: json, op: my.even }], examples: { pass: [2], fail: [3] } }
`;
const OPS = '[{ name: "my.even", run: (actual) => ({ passed: actual % 2 === 0 }) }]';
const PLAIN = `{ name: "mine", contract: 1, ops: ${OPS} }`;
const WITH_CORE = `import { definePlugin } from "@alidade/core";\nexport default definePlugin({ name: "mine", ops: ${OPS} });`;

// Through the built command: the test runner would put its own module loader in place of Node's.
async function check(use, files) {
  const cwd = project({ "bench/spec.yaml": SPEC(...use), ...files });
  return (await alidade(["check", "bench/spec.yaml", "--json"], { cwd })).json().diagnostics;
}

describe("kind: plugins", () => {
  it.each([
    ["a module that imports core where it is not installed", "./p.mjs", { "bench/p.mjs": WITH_CORE }],
    [
      "TypeScript",
      "./p.ts",
      { "bench/p.ts": `enum Unused { A }\n${WITH_CORE.replace("(actual)", "(actual: number)")}` },
    ],
    [
      "a package's folder",
      "./mine",
      { "bench/mine/package.json": { name: "mine", exports: "./a.mjs" }, "bench/mine/a.mjs": WITH_CORE },
    ],
    ["CommonJS", "p.js", { "bench/p.js": `module.exports = ${PLAIN};` }],
    [
      "a package with only an import export",
      "@me/plugin",
      {
        "node_modules/@me/plugin/package.json": { type: "module", exports: { import: "./main.js" } },
        "node_modules/@me/plugin/main.js": WITH_CORE,
      },
    ],
  ])("loads %s, even when named twice", async (_, specifier, files) => {
    expect(await check([specifier, specifier], files)).toEqual([]);
  });

  it.each([
    ["plugin-missing", "not installed", ["alidade-plugin-absent"], {}],
    ["plugin-missing", "gone.mjs", ["./gone.mjs"], {}],
    ["plugin-failed", "no licence", ["./p.mjs"], { "bench/p.mjs": 'throw new Error("no licence");' }],
    ["plugin-invalid", "default export", ["./p.mjs"], { "bench/p.mjs": "export const a = 1;" }],
    ["plugin-invalid", "`name` and `run`", ["./p.mjs"], { "bench/p.mjs": WITH_CORE.replace("run:", "go:") }],
    ["plugin-invalid", "Did you mean `ops`", ["./p.mjs"], { "bench/p.mjs": WITH_CORE.replace("ops:", "op:") }],
    ["plugin-invalid", "no schema", ["./p.mjs"], { "bench/p.mjs": WITH_CORE.replace("run:", "args: {}, run:") }],
    ["plugin-clash", "built in", ["./p.mjs"], { "bench/p.mjs": WITH_CORE.replace("my.even", "contain") }],
    ["plugin-contract", "version 99", ["./p.mjs"], { "bench/p.mjs": 'export default { name: "p", contract: 99 };' }],
    ["plugin-clash", "my.even", ["./p.mjs", "./q.mjs"], { "bench/p.mjs": WITH_CORE, "bench/q.mjs": WITH_CORE }],
  ])("gives one %s diagnostic (%s)", async (code, words, use, files) => {
    expect(await check(use, files)).toMatchObject([{ code, line: 4, message: expect.stringContaining(words) }]);
  });
});
