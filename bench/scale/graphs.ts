import { numbered, specText } from "../../test/support/spec.js";
import { passingJob, type Scenario, scriptedLlm, taskExpecting } from "./scenario.js";

const TRIALS = 10;

const numberedSteps = (count: number, step: (index: number) => object): Record<string, object> =>
  Object.fromEntries(numbered(count, (index) => [`step_${index}`, step(index)]));

/** Each shape's steps, of which `count` ask the model. */
const SHAPES: Record<string, (count: number) => Record<string, object>> = {
  chain: (count) =>
    numberedSteps(count, (index) => ({
      llm: "model",
      prompt: `Improve {{ ${index ? `step_${index - 1}` : "question"} }}`,
    })),
  "fan-out": (count) => {
    const steps = numberedSteps(count, (index) => ({ llm: "model", prompt: `Part ${index} of {{ question }}` }));
    return { ...steps, joined: { apply: Object.keys(steps) } };
  },
  map: (count) => ({
    parts: { apply: numbered(count, (index) => index) },
    replies: { map: "parts", do: { llm: "model", prompt: "Part {{ item }} of {{ question }}" } },
  }),
};

export const graphScenarios = Object.entries(SHAPES).map(([shape, stepsOf]): Scenario => ({
  size: 100,
  unit: "nodes",
  at(size) {
    const tasks = numbered(TRIALS, (index) => taskExpecting({ question: `Question ${index}`, answer: "Done" }));
    const spec = specText([
      { kind: "llm", spec: { name: "model", ...scriptedLlm({ text: "Done" }) } },
      { kind: "workflow", spec: { name: "flow", type: "graph", config: { steps: stepsOf(size) } } },
      { kind: "benchmark", spec: { agent: "flow", tasks } },
    ]);
    const job = passingJob(TRIALS, "run", "bench.yaml");
    return { files: { "bench.yaml": spec }, cases: [{ name: `Graph, ${shape}, ${TRIALS} tasks`, job }] };
  },
}));
