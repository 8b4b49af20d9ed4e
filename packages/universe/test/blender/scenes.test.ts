import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { project, repositoryPath } from "#test/command.js";
import { afterAll, beforeAll, expect, test } from "vitest";

import { pathsOf, problemsWith } from "../../src/blender/expectations.js";
import { SCENES } from "../../src/blender/scenes.js";
import { startBlender } from "../stand-ins/blender.js";
import { oracleBin } from "../support/oracle.js";
import { PRELUDE, SOLUTIONS } from "./solutions.js";

let blender, theirScripts;
beforeAll(async () => {
  const [started, bin] = await Promise.all([startBlender(), oracleBin()]);
  const [python] = readdirSync(join(bin, "../lib"));
  blender = started;
  theirScripts = join(bin, "../lib", python, "site-packages/mcpuniverse/evaluator/blender/check_functions");
}, 1_200_000);
afterAll(() => blender?.close());

const cases = Object.entries(SOLUTIONS).flatMap(
  ([id, { assets = {}, code, defect, wrong = [], right = [], differences = {} }]) => {
    const lines = code.trim().split("\n");
    const scene = (title, lines, passes, differs = false) => ({
      id,
      title,
      assets,
      lines: [PRELUDE, ...lines],
      paths: pathsOf(SCENES[id]),
      passes,
      differs,
    });
    return [
      scene("the solution", lines, true, Boolean(defect)),
      scene("nothing done", [], false),
      ...lines.map((line, index) => scene(`without ${line}`, lines.toSpliced(index, 1), false)),
      ...wrong.map((line) => scene(line, [...lines, line], false)),
      ...right.map((line) => scene(line, [...lines, line], true)),
      ...Object.entries(differences).map(([title, [line, passes]]) => scene(title, [...lines, line], passes, true)),
    ];
  },
);

test(`${cases.length} saved scenes get the right verdict, which is MCP-Universe's but for ${cases.filter(({ differs }) => differs).length}`, async () => {
  expect(Object.keys(SOLUTIONS)).toEqual(Object.keys(SCENES));
  const cwd = project({ "cases.json": cases });
  // Each script writes its result beside its own folder.
  cpSync(theirScripts, join(cwd, "check_functions"), { recursive: true });
  await blender.run("judge_scenes.py", {
    cwd,
    env: { SCRIPTS: repositoryPath("packages/universe/blender"), ASSETS: blender.folder },
  });
  const results = JSON.parse(readFileSync(join(cwd, "results.json"), "utf8"));
  const outcomes = cases.map(({ id, title, passes, differs }, index) => {
    const { facts, theirs } = results[index];
    return { id, title, passes, differs, problems: problemsWith(SCENES[id], facts), theirs };
  });
  const surprises = outcomes.filter(
    ({ passes, differs, problems, theirs }) =>
      (problems.length === 0) !== passes || (theirs.pass !== passes) !== differs,
  );
  expect(surprises).toEqual([]);

  const problemsOf = (title) => outcomes.find((outcome) => outcome.title === title).problems;
  expect(problemsOf("e.rotation_euler.z = radians(30.2)")).toEqual([
    "objects.PlanetOrbitControl.rotation_euler is [0,0,30.2], not [0,0,30] degrees",
  ]);
  expect(problemsOf('without add.empty_add(location=(0, 0, 1.1)); made("FocusPoint")')).toEqual([
    "objects.FocusPoint is missing",
  ]);
}, 600_000);
