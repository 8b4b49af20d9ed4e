import { type Contributions, defineOp, type Op, ref, z } from "@alidade/core";
import type { LlmChoice } from "@alidade/dsl/spec";
import { askJudge } from "@alidade/plugins";

const args = z.object({
  question: z.string().optional().describe("What the judge is told was asked; the task's question by default."),
  correct_answer: z.union([z.string().trim().min(1), z.number()]).describe("The reference answer."),
  llm: ref("llm").optional().describe("The llm that judges, in place of the benchmark's judge."),
});

function judgeOp(name: string, config: { model_name: string } & Record<string, unknown>): Op {
  const byDefault: LlmChoice = { type: "openai", config };
  return defineOp({
    name,
    description: `A model, ${config.model_name} by default, finds that the answer agrees with \`correct_answer\`.`,
    args,
    needs: () => ({ judge: byDefault }),
    run(answer, context) {
      const { llm = context.judge ?? byDefault, question = context.task.question, correct_answer } = context.args;
      return askJudge(context, llm, { question, answer, reference: correct_answer });
    },
  });
}

export const judges: Partial<Contributions> = {
  ops: [
    judgeOp("google_search.llm_as_a_judge", { model_name: "gpt-4.1", temperature: 0 }),
    judgeOp("deepresearch.hle_llm_as_a_judge", { model_name: "o3-mini-2025-01-31", max_completion_tokens: 4096 }),
  ],
};
