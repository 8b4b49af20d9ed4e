import { project } from "#test/command.js";
import { specText } from "#test/spec.js";

/** A project with one task, whose scripted agent takes `turns` on one server and whose cleanups follow its calls. */
export function writingProject({ server, config, turns, cleanups, evaluators = [{ func: "raw" }], benchmark }) {
  const spec = [
    { kind: "llm", spec: { name: "script", type: "scripted", config: { rules: [{ turns }] } } },
    { kind: "server", spec: { name: server, type: "stdio", config } },
    {
      kind: "agent",
      spec: { name: "agent", type: "function-call", config: { llm: "script", servers: [{ name: server }] } },
    },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["task.json"], ...benchmark } },
  ];
  return project({
    "bench.yaml": specText(spec),
    "task.json": { question: "Make it.", evaluators, cleanups: cleanups.map((cleanup) => ({ server, ...cleanup })) },
  });
}
