import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { isAlidadeError } from "@alidade/core";
import { analyze, compile, isStepError, parsePipeline, printPipeline } from "@alidade/dsl";
import { project, repositoryPath } from "#test/command.js";
import { openRuntime } from "#test/runtime.js";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";

import { fuzz, mutantsOf } from "./mutate.js";

const textsOf = (...patterns) =>
  globSync(patterns, { cwd: repositoryPath(), absolute: true })
    .sort()
    .map((file) => readFileSync(file, "utf8"));

const runtimeIn = (cwd) => openRuntime({ cwd, store: ":memory:" });

function expectPlaced(diagnostics) {
  for (const { code, message, line, column } of diagnostics) {
    expect(code && message && line >= 1 && column >= 1, `${code} at ${line}:${column}: ${message}`).toBe(true);
  }
}

describe("damaged input gets a placed diagnostic, never a crash", { timeout: 3_600_000 }, () => {
  it("pipelines", async () => {
    const seeds = textsOf("docs/pipelines.md", "docs/reference/functions.md").flatMap(
      (page) => page.match(/(?<=`)[a-z][^`\n]*(->|\()[^`\n]*(?=`)/g) ?? [],
    );
    const data = { x: [{ y: [1, "2", null], price: 2.5 }, { y: [] }], name: " A b ", big: 2n ** 70n };
    await fuzz(
      mutantsOf(seeds),
      (text) => {
        const diagnostics = analyze(text);
        expectPlaced(diagnostics);
        if (diagnostics.some(({ severity }) => severity === "error")) return;
        const printed = printPipeline(parsePipeline(text).steps);
        // Escapes can take the printed form past the limit on length.
        if (printed.length <= 4000) expect(printPipeline(parsePipeline(printed).steps)).toBe(printed);
        for (const input of [data, data.x, data.name, '{"x": [3, 1]}', 7]) {
          try {
            compile(text).run(input, { calls: [{ server: "date", tool: "today", arguments: { zone: "UTC" } }] });
          } catch (error) {
            if (!isStepError(error) || error.status !== "failed") throw error;
          }
        }
      },
      3000,
    );
  });

  it("specs and tasks", async () => {
    const cwd = project();
    const runtime = runtimeIn(cwd);
    const [spec] = textsOf("examples/agents/basic.yaml");
    const seeds = textsOf("examples/{agents,workflows,quickstart}/**/*.{yaml,json}");
    await fuzz(
      mutantsOf(seeds),
      async (text) => {
        const task = text.startsWith("{") ? "task.json" : "task.yaml";
        const files = /^kind/m.test(text)
          ? {
              "spec.yaml": text.replace(/tasks: \[.*\]/, "tasks: [task.yaml]"),
              "task.yaml": "question: q\nevaluators: [{func: raw, op: '=', value: a}]",
            }
          : { "spec.yaml": spec.replace(/tasks: \[.*\]/, `tasks: [${task}]`), [task]: text };
        const overlay = new Map(Object.entries(files).map(([name, content]) => [join(cwd, name), content]));
        const { program, diagnostics } = await runtime.check("spec.yaml", { overlay, overlayOnly: true });
        expectPlaced(diagnostics);
        expect(program === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
      },
      600,
    );
  });

  it("recordings", async () => {
    const tape = join(project(), "tape.jsonl");
    const runtime = runtimeIn(repositoryPath());
    const program = await runtime.load("examples/agents/function-call.yaml");
    await runtime.run(program, { record: tape });
    await fuzz(
      mutantsOf([readFileSync(tape, "utf8")]),
      async (text) => {
        writeFileSync(tape, text);
        const { error, trials = [] } = await runtime.run(program, { replay: tape }).catch((refusal) => {
          if (!isAlidadeError(refusal) || !refusal.invalidInput) throw refusal;
          return {};
        });
        const codes = [error, ...trials.map((trial) => trial.error)].map((each) => each?.code);
        expect(codes.filter((code) => code === "internal-error" || code === "plugin-failed")).toEqual([]);
      },
      300,
    );
  });
});
