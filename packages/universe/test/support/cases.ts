import { expect } from "vitest";

import { readCorpus } from "./corpus.js";

/** Makers of cases for one check. `defect` names the reason for which MCP-Universe gives the other verdict. */
export function casesFor(op, op_args, more) {
  const withStatus = (status) => (answer, defect) => ({ op, op_args, ...more, answer, status, defect });
  return { passes: withStatus("passed"), fails: withStatus("failed"), errs: withStatus("errored") };
}

/** Expects each of `ops` to have a case that passes and one that fails. */
export function expectBothVerdicts(ops, cases) {
  const lacks = (name) => (wanted) => !cases.some(({ op, status }) => op === name && status === wanted);
  expect(ops.map(({ name }) => name).filter((name) => ["passed", "failed"].some(lacks(name)))).toEqual([]);
}

/** MCP-Universe's tasks, each with its `name` and only those of its evaluators whose op matches `pattern`. */
export function corpusTasks(pattern) {
  return readCorpus()
    .map((task) => ({ ...task, evaluators: task.evaluators.filter(({ op = "" }) => pattern.test(op)) }))
    .filter(({ evaluators }) => evaluators.length > 0);
}
