import { readdirSync, readFileSync } from "node:fs";

import {
  analyzeCheck,
  analyzeCleanupArgs,
  compileCheck,
  coreOps,
  isDiagnosticError,
  parseJson,
  typeOfSample,
} from "@alidade/dsl";
import { expect, test } from "vitest";

import { describeShared, sharedPath } from "#test/shared.js";

async function statusOf({ evaluator, response }) {
  try {
    return (await compileCheck(evaluator)(response.$object ?? response)).status;
  } catch (error) {
    if (isDiagnosticError(error)) return "refused";
    throw error;
  }
}

describeShared("MCP-Universe", () => {
  test("every vector gets its verdict, and the opposite one where that shows a defect", async () => {
    const vectors = readFileSync(sharedPath("dsl-vectors.jsonl"), "utf8").trim().split("\n").map(parseJson);
    const wrong = [];
    for (const vector of vectors) {
      const status = await statusOf(vector);
      const shouldPass = vector.upstream_defect ? !vector.passed : vector.passed;
      if (status === "errored" || (status === "passed") !== shouldPass) wrong.push({ ...vector, status });
    }
    expect(wrong).toEqual([]);
    expect(vectors.length).toBeGreaterThan(350);
  });

  test("no task of the corpus has a typing error", () => {
    const files = readdirSync(sharedPath("corpus"), { recursive: true }).filter((name) => name.endsWith(".json"));
    const errors = files.flatMap((file) => {
      const task = parseJson(readFileSync(sharedPath(`corpus/${file}`), "utf8"));
      const answer = { kind: "text", holds: typeOfSample(task.output_format ?? {}) };
      const checks = (task.evaluators ?? []).map((check) =>
        coreOps.some(({ name }) => name === check.op) ? check : { func: check.func },
      );
      const triggered = (task.cleanups ?? []).filter(({ tool }) => tool);
      return [
        ...checks.flatMap((check) => analyzeCheck(check, { answer })),
        ...triggered.flatMap((cleanup) => analyzeCleanupArgs(cleanup.cleanup_args)),
      ]
        .filter(({ severity }) => severity === "error")
        .map(({ message }) => `${file}: ${message}`);
    });
    expect(errors).toEqual([]);
    expect(files.length).toBeGreaterThan(300);
  });
});
