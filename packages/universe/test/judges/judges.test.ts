import { fakeOpenAi } from "#test/fake-openai.js";
import { beforeAll, expect, onTestFinished, test } from "vitest";

import { diagnose, gradeAll, gradingProject } from "../support/grade.js";
import { compareWithOracle, oracleBin } from "../support/oracle.js";

beforeAll(oracleBin);

const [SEARCH, RESEARCH] = ["google_search.llm_as_a_judge", "deepresearch.hle_llm_as_a_judge"];
const judged = (op, answer, more) => ({
  func: "raw",
  op,
  op_args: { question: "Which city?", correct_answer: "Paris", ...more },
  answer,
});

/** A judge that accepts "The capital" and replies in whichever form it is asked for. A "wordy" answer sways its prose. */
function rule({ body }) {
  const asked = JSON.stringify(body);
  const isRight = asked.includes("The capital");
  const reasoning = asked.includes("wordy") ? "It is incorrect: the eyes of the world are elsewhere." : "Compared.";
  const correct = isRight ? "yes" : "no";
  if (asked.includes("verdict")) return JSON.stringify({ reasoning, verdict: isRight ? "pass" : "fail" });
  if (!body.response_format) return `extracted_final_answer: x\nreasoning: ${reasoning}\ncorrect: ${correct}`;
  return JSON.stringify({ extracted_final_answer: "x", reasoning, correct, confidence: 100, strict: true });
}

async function startJudge(script = rule) {
  const fake = await fakeOpenAi(script);
  onTestFinished(fake.close);
  return fake;
}

test("both judges agree with MCP-Universe's, and ask the same models in the same way", async () => {
  const { env, requests } = await startJudge();
  const cases = [
    { ...judged(SEARCH, "The capital of France"), status: "passed" },
    { ...judged(SEARCH, "Rome"), status: "failed" },
    { ...judged(SEARCH, "Rome, wordy"), status: "failed", defect: "J1" },
    { ...judged(RESEARCH, "The capital of France"), status: "passed" },
    { ...judged(RESEARCH, "Rome, wordy"), status: "failed" },
  ];
  expect(await compareWithOracle("judges", cases, { env })).toEqual({
    ops: 2,
    cases: 5,
    agreements: 4,
    differences: 1,
  });
  const settings = (isOurs) =>
    requests
      .filter(({ body }) => JSON.stringify(body).includes("verdict") === isOurs)
      .map(({ body }) => [body.model, body.temperature, body.max_completion_tokens ?? body.max_tokens].join())
      .sort();
  expect(settings(true)).toEqual(settings(false));
});

test("the benchmark's judge, or a check's own, replaces the default and its key", async () => {
  const { url, key, requests } = await startJudge();
  const llm = (name) => ({
    kind: "llm",
    spec: { name, type: "openai", config: { model_name: name, base_url: url, api_key: key } },
  });
  const cases = [
    judged(SEARCH, "The capital"),
    judged(RESEARCH, "The capital"),
    judged(SEARCH, "The capital", { llm: "own" }),
  ];
  const verdicts = await gradeAll(cases, { documents: [llm("local"), llm("own")], benchmark: { judge: "local" } });
  expect(verdicts.map(({ status }) => status)).toEqual(["passed", "passed", "passed"]);
  expect(requests.map(({ body }) => body.model).sort()).toEqual(["local", "local", "own"]);
});

test("a judge that is down, or gives no verdict, is errored", async () => {
  const { env } = await startJudge(({ question }) => (question.includes("Rome") ? { status: 503 } : "correct: yes"));
  const verdicts = await gradeAll([judged(SEARCH, "Rome"), judged(RESEARCH, "Paris")], { env });
  expect(verdicts).toMatchObject([{ status: "errored" }, { status: "errored" }]);
});

test("a missing key or reference answer is found before a run", async () => {
  await expect(gradingProject([judged(SEARCH, "Paris")]).run()).rejects.toThrow("OPENAI_API_KEY");
  expect(await diagnose([judged(RESEARCH, "Paris", { correct_answer: " " })])).toMatchObject([
    { code: "invalid-op-args" },
  ]);
});
