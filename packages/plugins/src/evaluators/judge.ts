import { AlidadeError, defineOp, ref, z } from "@alidade/core";
import type { Value } from "@alidade/dsl";

import { askJudge } from "./ask-judge.js";

export const judge = defineOp({
  name: "judge",
  description:
    "A model finds that the value agrees with the reference answer in `value`, meets `op_args.rubric`, or both.",
  args: z.strictObject({
    llm: ref("llm").optional().describe("The llm that judges; the benchmark's judge by default."),
    rubric: z.string().trim().min(1).optional().describe("What a passing answer must do."),
    question: z.string().optional().describe("What the judge is told was asked; the task's question by default."),
  }),
  lint({ expected, args }) {
    if (expected !== null || args.rubric) return [];
    const message = "`judge` needs a reference answer in `value`, or `op_args.rubric`.";
    return [{ severity: "error", code: "invalid-op-args", message }];
  },
  run(answer, context) {
    const { llm = context.judge, rubric, question = context.task.question } = context.args;
    if (llm === undefined) {
      const message = "No llm is set to judge. Name one in `op_args.llm`, as the benchmark's `judge`, or with --judge.";
      throw new AlidadeError("no-judge", message, { fatal: true });
    }
    return askJudge(context, llm, { question, answer, rubric, reference: (context.expected as Value) ?? undefined });
  },
});
