import { diagramOf } from "@alidade/dsl/graph";
import fc from "fast-check";
import { expect, test } from "vitest";

import { latestRuns, standingsOf, suitesOf } from "../../dashboard/src/compare/standings.js";
import { layOut } from "../../dashboard/src/editor/graph-layout.js";

function runOf(id, rates, { status = "finished", project, tasks } = {}) {
  const agents = Object.keys(rates).map((model) => ({ name: `solver@${model}`, models: [model] }));
  const header = { project, agents, benchmarks: [{ name: "quiz" }], invocation: { tasks } };
  const scores = Object.entries(rates).map(([model, successRate]) => ({ name: `solver@${model}`, successRate }));
  return {
    id,
    status,
    header,
    summary: { agents: scores, leaderboard: scores.length > 1 ? scores : [], overall: scores[0] },
  };
}

test("the leaderboard ranks each model's latest finished run, among runs of the same tasks", () => {
  const suites = suitesOf([
    runOf("cut short", { a: 1 }, { status: "stopped" }),
    runOf("newest", { a: 0.4 }),
    runOf("easy ones", { a: 1 }, { tasks: ["easy/*"] }),
    runOf("elsewhere", { a: 1 }, { project: "other" }),
    runOf("both", { a: 0.9, b: 0.6 }),
    runOf("oldest", { b: 0.7 }),
  ]);
  expect(suites.map(({ label }) => label)).toEqual(["quiz", "quiz (easy/*)", "other: quiz"]);
  const ranked = (runs, isLatestOnly) =>
    standingsOf(
      runs.map((run) => ({ run, summary: run.summary })),
      isLatestOnly,
    ).map(({ name, run }) => `${name} in ${run.id}`);
  expect(ranked(latestRuns(suites[0].runs), true)).toEqual(["solver · b in both", "solver · a in newest"]);
  expect(ranked(suites[0].runs, false)).toHaveLength(4);
});

test("agents that each have their own benchmarks are ranked together, as their model", () => {
  const run = runOf("suite", { a: 1 });
  run.header.agents = ["maps", "finance"].map((name) => ({ name, models: ["openai/gpt-5"] }));
  const agents = [
    { name: "maps", successRate: 0.9 },
    { name: "finance", successRate: 0.1 },
  ];
  const summary = { agents, leaderboard: [], overall: { successRate: 0.5 }, categories: [] };
  expect(standingsOf([{ run, summary }], true)).toMatchObject([
    { name: "openai/gpt-5", successRate: 0.5, agent: undefined },
  ]);
});

test("a drawn graph stays inside its frame, and no two nodes overlap", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 10 }), (reads) => {
      const nodes = reads.map((earlier, at) => ({
        kind: "agent",
        id: `step_${at}`,
        agent: "a".repeat(1 + 3 * at),
        after: at === 0 ? [] : earlier.map((each) => `step_${each % at}`),
      }));
      const { width, height, shapes, edges } = layOut(diagramOf({ nodes }));
      const corners = shapes.flatMap((shape) => [shape, { x: shape.x + shape.width, y: shape.y + shape.height }]);
      const isOutside = ({ x, y }) => Math.min(x, y, width - x, height - y) < -0.01;
      expect([...corners, ...edges.flat()].filter(isOutside)).toEqual([]);
      const overlap = (a, b) =>
        a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      expect(shapes.filter((a) => shapes.some((b) => overlap(a, b)))).toEqual([]);
    }),
    { seed: 1, numRuns: 50 },
  );
});
