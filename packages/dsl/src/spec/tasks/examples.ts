import { compileCheck } from "../../index.js";
import { textOfValue } from "../../json.js";
import type { Check, Verdict } from "../../pipeline/signatures.js";
import type { Context } from "../context.js";
import type { Task } from "../program.js";
import type { Site } from "../source/site.js";

/** Tries a task's example answers on its checks. A check that needs a trial's calls or the outside is left out. */
export async function tryExamples(site: Site, task: Task, context: Context): Promise<void> {
  for (const example of site.at("pass").items) {
    const verdicts = await grade(example, task, context);
    const index = verdicts.findIndex((verdict) => verdict && verdict.status !== "passed");
    if (index === -1) continue;
    example.error(
      "example-fails",
      `This answer must pass, but check ${index + 1} refuses it: ${verdicts[index]?.reason}`,
    );
  }
  for (const example of site.at("fail").items) {
    const verdicts = await grade(example, task, context);
    const errored = verdicts.find((verdict) => verdict?.status === "errored");
    if (errored)
      example.error("example-errors", `A check breaks on this answer instead of failing it: ${errored.reason}`);
    if (verdicts.every((verdict) => verdict?.status === "passed")) {
      example.error("example-passes", "This answer must fail, but it passes every check.");
    }
  }
}

async function grade({ value }: Site, task: Task, context: Context): Promise<(Verdict | undefined)[]> {
  const answer = textOfValue(value);
  const verdicts: (Verdict | undefined)[] = [];
  for (const check of task.checks) verdicts.push(await gradeOffline(check, answer, task, context));
  return verdicts;
}

async function gradeOffline(check: Check, answer: string, task: Task, context: Context): Promise<Verdict | undefined> {
  if (/^\s*calls\b/.test(check.func)) return undefined;
  const outside = { isNeeded: false };
  const host = context.exampleHost?.(task, () => {
    outside.isNeeded = true;
    throw new Error("An example cannot reach outside.");
  });
  const verdict = await compileCheck(check, context.catalog)(answer, { host });
  return outside.isNeeded ? undefined : verdict;
}
