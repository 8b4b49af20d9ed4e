import { definePlugin, loadProgram, ref, Registry, z } from "@alidade/core";
import { expect, it } from "vitest";

import { project } from "#test/command.js";

import { benchmark, testPlugin } from "./support.js";

const judge = { name: "judge", args: z.object({ llm: ref("llm").optional() }), run: () => ({ passed: true }) };
const registry = new Registry([testPlugin, definePlugin({ name: "judges", ops: [judge] })]);

it.each([
  [{}, "", ["no-judge"]],
  [{ llm: "model" }, "", []],
  [{}, "  judge: model", []],
])("a judge check with the arguments %j, in a benchmark with %j, gets %j", async (op_args, more, codes) => {
  const text = benchmark({ question: "q", evaluators: [{ func: "raw", op: "judge", op_args }] }) + more;
  const { diagnostics } = await loadProgram({ text }, {}, { environment: { cwd: project(), variables: {} }, registry });
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});
