import { truncateSync } from "node:fs";
import { join } from "node:path";

import { loadProgram, readEnvironment } from "@alidade/core";
import { LIMITS } from "@alidade/dsl/spec";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { project } from "#test/command.js";

import { AGENT, benchmark, compiled, load, servicesIn, TASK } from "./support.js";

const codesOf = async (files, options) => (await load(files, options)).diagnostics.map(({ code }) => code);

describe("files as people save them", () => {
  const clean = {
    "spec.yaml": `${benchmark("我的 tasks/*")}---\nkind: llm\nspec:\n  name: other\n  type: fake\n  config:\n    model_name: |\n      {{NAME}}\n      b\n`,
    "我的 tasks/a.json": JSON.stringify({ ...TASK, question: "法国的首都？" }, null, 2),
    "我的 tasks/b.jsonl": `${JSON.stringify(TASK)}\n${JSON.stringify(TASK)}\n`,
    ".env": "NAME=a\nOTHER=b\n",
  };
  const essence = async (files) => {
    const { llms, benchmarks } = await compiled(files);
    return [llms.get("other").config, benchmarks[0].tasks.map(({ id, hash, question }) => [id, hash, question])];
  };

  it.each([
    ["a byte-order mark", (text) => `\uFEFF${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["blank lines at the end", (text) => `${text}\n\n`],
  ])("are the same with %s", async (_, change) => {
    const changed = Object.fromEntries(Object.entries(clean).map(([name, text]) => [name, change(text)]));
    expect(await essence(changed)).toEqual(await essence(clean));
  });

  it("may hold directives, empty documents, anchors and merge keys", async () => {
    const text = `%YAML 1.1
---
---
# only a comment
---
x-base: &base { model_name: big, timeout: 5 }
kind: llm
spec: { name: model, type: fake, config: { <<: *base, timeout: 6 } }
...
---
`;
    expect((await compiled({ "spec.yaml": text })).llms.get("model").config).toEqual({ model_name: "big", timeout: 6 });
    expect((await load({ "spec.yaml": text.replace("model_name", "modle_name") })).diagnostics).toMatchObject([
      { line: 6, column: 17 },
    ]);
  });

  it("get a message that names the encoding when they are not UTF-8", async () => {
    const utf16 = Buffer.from(`\uFEFF${AGENT}`, "utf16le");
    expect(await codesOf({ "spec.yaml": utf16 })).toEqual(["not-utf8"]);
    await expect(readEnvironment(project({ ".env": utf16 }), {})).rejects.toThrow(/\.env:1:1: This file is not UTF-8/);
  });

  it.each([
    ["spec.yaml", `\`\`\`yaml\n${AGENT}\`\`\`\n`, { line: 1, message: expect.stringMatching(/code fence/) }],
    ["t.json", "```json\n{}\n```", { line: 1, message: expect.stringMatching(/code fence/) }],
    ["spec.yaml", "kind:\u00a0llm\nspec:\n  name: m", { line: 1, column: 6, suggestion: " " }],
    ["spec.yaml", "kind: llm\nspec: {name: {{A}}-{{B}}}", { suggestion: '"{{A}}-{{B}}"' }],
  ])("get the cause of a syntax error named: %s %j", async (name, text, diagnostic) => {
    const cwd = project({ "spec.yaml": benchmark("t.json"), [name]: text });
    expect((await loadProgram("spec.yaml", {}, servicesIn(cwd))).diagnostics).toMatchObject([diagnostic]);
  });

  it("may have a folder named .env", async () => {
    expect((await readEnvironment(project({ ".env/bin/python": "" }), { A: "1" })).variables).toEqual({ A: "1" });
  });
});

describe("input past a limit", () => {
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const chain = (count, item) =>
    Array.from({ length: count }, (_, index) => `a${index + 1}: &a${index + 1} ${item(`*a${index}`)}`);

  it.each([
    ["nested YAML", { "spec.yaml": `a: ${deep}` }, "too-deep"],
    ["nested JSON", { "spec.yaml": benchmark("t.json"), "t.json": deep }, "too-deep"],
    [
      "nesting through aliases",
      { "spec.yaml": ["a0: &a0 x", ...chain(200, (alias) => `[${alias}]`)].join("\n") },
      "too-deep",
    ],
    [
      "an alias bomb",
      { "spec.yaml": ["a0: &a0 x", ...chain(30, (alias) => `[${Array(9).fill(alias)}]`)].join("\n") },
      "alias-limit",
    ],
    [
      "a long text in many aliases",
      { "spec.yaml": `a: &a ${"x".repeat(100_000)}\nb: [${Array(1000).fill("*a")}]` },
      "alias-limit",
    ],
    ["too many documents", { "spec.yaml": "---\n".repeat(LIMITS.specDocuments + 1) }, "too-many-documents"],
    ["an alias inside its anchor", { "spec.yaml": "a: &a [*a]" }, "alias-limit"],
  ])("is refused: %s", async (_, files, code) => {
    expect(await codesOf(files)).toEqual([code]);
  });

  it("stops being read after too many errors", async () => {
    const codes = await codesOf({ "spec.yaml": benchmark("t.jsonl"), "t.jsonl": "a,b\n".repeat(100_000) });
    expect(codes.slice(LIMITS.errors - 1)).toEqual(["json-syntax", "too-many-errors"]);
  });

  it("is refused by its size, unread", async () => {
    const cwd = project({ "spec.yaml": benchmark("t.jsonl"), "t.jsonl": "" });
    truncateSync(join(cwd, "t.jsonl"), LIMITS.fileBytes + 1);
    expect((await loadProgram("spec.yaml", {}, servicesIn(cwd))).diagnostics).toMatchObject([
      { code: "file-too-large" },
    ]);
  });
});

describe("damaged files", () => {
  const files = {
    "spec.yaml": `${benchmark("t.json", "t.yaml")}---\nkind: server\nspec:\n  name: s\n  type: stdio\n  config: &c\n    command: "{{A}}"\n`,
    "t.json": JSON.stringify({
      ...TASK,
      output_format: { a: ["x"] },
      mcp_servers: [{ name: "s" }],
      use_specified_server: true,
      examples: { pass: ["Paris"] },
      prepares: [{ prepare_func: "seed", prepare_args: { rows: 1 } }],
      cleanups: [{ server: "s", tool: "t", cleanup_func: "c", cleanup_args: { a: "$a" } }],
    }),
    "t.yaml": "question: >\n  q\nevaluators:\n  - func: json -> get(a)\n    op: test.ask\n    op_args: { days: 1 }\n",
    "list.json": '{"a": {"stdio": {"command": "x", "args": ["y"]}, "env": {}}, "b": {"url": "http://h"}}',
  };
  const piece = fc.constantFrom(
    ..."[]{}:,\"'\n#&*!|>-\\ \t",
    "",
    "null",
    "1",
    "---\n",
    "*c",
    "<<: ",
    "{{A}}",
    "__proto__",
    "? ",
  );
  const edit = fc.record({ name: fc.constantFrom(...Object.keys(files)), at: fc.nat(600), cut: fc.nat(12), piece });

  it("never make the compiler throw, or point outside a file", async () => {
    const cwd = project();
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const texts = { ...files };
      for (const { name, at, cut, piece } of edits) {
        const offset = at % (texts[name].length + 1);
        texts[name] = texts[name].slice(0, offset) + piece + texts[name].slice(offset + cut);
      }
      const overlay = new Map(Object.entries(texts).map(([name, text]) => [join(cwd, name), text]));
      const { program, diagnostics } = await loadProgram(
        "spec.yaml",
        { overlay, servers: ["list.json"] },
        servicesIn(cwd, { A: "a" }),
      );
      expect(program === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
      for (const { code, file, line, column } of diagnostics) {
        expect(code).not.toBe("plugin-failed");
        expect(column).toBeGreaterThan(0);
        expect(column).toBeLessThanOrEqual(texts[file].split("\n")[line - 1].length + 1);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 600 });
  });
});
