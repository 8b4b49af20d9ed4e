import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { project } from "#test/command.js";
import { pythonWith } from "#test/python.js";
import { expect } from "vitest";

import { answerText, checkOf, gradeAll } from "./grade.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The bin folder of an environment that holds MCP-Universe. The first call takes minutes, so make it in `beforeAll`. */
export const oracleBin = () => pythonWith(["mcpuniverse==1.1.3"]);

/**
 * MCP-Universe's own `{ passed, reason, error }` for each case, from one Python process. `../oracle/DOMAIN.py` runs
 * first, to point it at the stand-ins that `env` names. It may define `before_case(case)`.
 */
export async function oracle(domain, cases, { env } = {}) {
  const batch = cases.map((item) => ({ ...item, check: checkOf(item), answer: answerText(item.answer) }));
  const cwd = project({ "cases.json": batch });
  const args = [here("oracle.py"), here(`../oracle/${domain}.py`), "cases.json", "verdicts.json"];
  const { PATH, HOME } = process.env;
  const options = { cwd, env: { PATH, HOME, ...env }, maxBuffer: Infinity };
  await promisify(execFile)(join(await oracleBin(), "python"), args, options);
  return JSON.parse(readFileSync(join(cwd, "verdicts.json"), "utf8"));
}

/**
 * Expects our verdict on each case to be its `status`, and MCP-Universe to agree, except that it must disagree where a
 * case names a `defect`. Returns the counts.
 */
export async function compareWithOracle(domain, cases, options) {
  const [ours, theirs] = await Promise.all([gradeAll(cases, options), oracle(domain, cases, options)]);
  const surprises = cases
    .map((item, index) => ({ ...item, ours: ours[index], theirs: theirs[index] }))
    .filter(({ status, defect, ours, theirs }) => {
      const agrees = theirs.passed === (status === "passed");
      return ours.status !== status || agrees === Boolean(defect);
    });
  expect(surprises).toEqual([]);
  const differences = cases.filter(({ defect }) => defect).length;
  const ops = new Set(cases.map(({ op }) => op)).size;
  return { ops, cases: cases.length, agreements: cases.length - differences, differences };
}
