import { join } from "node:path";

import { definePlugin } from "@alidade/core";
import { scriptedLlm } from "@alidade/core/testing";
import { universe } from "@alidade/universe";
import { project } from "#test/command.js";
import { openRuntime } from "#test/runtime.js";
import { specText } from "#test/spec.js";

import { PRELUDE, SOLUTIONS } from "./solutions.js";

export const FOLDER = "mcpuniverse/evaluator/blender/blend_files";

export const call = (name, args = {}) => ({ call: name, arguments: args });
export const python = (code) => call("execute_blender_code", { code });
export const save = (file) => python(`bpy.ops.wm.save_as_mainfile(filepath=${JSON.stringify(file)})`);

/** The calls with which an agent solves a task. */
export const solve = (id, file) => [
  call("clear_scene_and_polyhaven_materials"),
  ...Object.entries(SOLUTIONS[id].assets ?? {}).map(([asset_id, asset_type]) =>
    call("download_polyhaven_asset", { asset_id, asset_type }),
  ),
  python(PRELUDE + SOLUTIONS[id].code),
  save(file),
];

export const taskFor = (id) => ({
  question: `Save tid_${id}.blend.`,
  evaluators: ["blender.check_file", "blender.check_file_content"].map((op) => ({
    func: "raw",
    op,
    op_args: { path: `tid_${id}.blend`, task_id: `${id}` },
  })),
  cleanups: [
    { server: "blender", cleanup_func: "clear_scene_and_polyhaven_materials", cleanup_args: { ctx: "$CleanUp" } },
  ],
});

export const specWith = ({ llm = { type: "caller" }, tasks = ["tasks.json"], server } = {}) =>
  specText([
    { kind: "llm", spec: { name: "model", ...llm } },
    {
      kind: "agent",
      spec: {
        name: "agent",
        type: "function-call",
        config: { llm: "model", max_iterations: 50, servers: [{ name: "blender" }] },
      },
    },
    { kind: "benchmark", spec: { agent: "agent", tasks } },
    ...(server ? [{ kind: "server", spec: { name: "blender", ...server } }] : []),
  ]);

/** A project, which is also `MCPUniverse_DIR`, whose agent makes the calls that `calls({ question, folder })` lists. */
export function blenderProject(env, { tasks, calls, files, spec }) {
  const cwd = project({ "bench.yaml": specWith(spec), "tasks.json": tasks ?? [], ...files });
  const folder = join(cwd, FOLDER);
  const seen = { requests: 0, results: [] };
  const model = scriptedLlm("caller", (_, { question, turn, results }) => {
    seen.requests++;
    seen.results = results;
    return calls({ question, folder, turn })[turn] ?? "Done.";
  });
  const runtime = openRuntime({
    plugins: [universe, definePlugin({ name: "caller", llms: [model] })],
    cwd,
    env: { HOME: cwd, PATH: cwd, ...env, MCPUniverse_DIR: cwd },
  });

  return { cwd, folder, seen, runtime, run: async (options) => runtime.run(await runtime.load("bench.yaml"), options) };
}
