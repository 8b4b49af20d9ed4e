import type { CleanupDefinition, PrepareDefinition } from "../../plugin/checks-and-actions.js";
import { type TestBed, type TestRun, testRun } from "../test-run.js";
import { demand, demandNoErrors, openTask, type Rules } from "./contract.js";

/** These tests run the action, so let `args` and `env` name a fake of what it changes. */
export interface ActionSample extends Omit<TestBed, "agent"> {
  args?: Record<string, unknown>;
}

export interface CleanupSample extends ActionSample {
  /** For a cleanup that undoes a call: the server and tool, which `script` must call. */
  after?: { server: string; tool: string };
}

const QUESTION = "Do the task.";

export function prepareRules({ name }: PrepareDefinition, { args = {}, ...bed }: ActionSample): Rules {
  const task = openTask(QUESTION, { prepares: [{ prepare_func: name, prepare_args: args }] });
  return {
    async "prepares one trial after another, and its cleanups work"() {
      const run = await testRun(bed, [task], { repeat: 2, concurrency: 1 });
      demandClean(run);
      const values = run.events.flatMap((event) =>
        event.type === "prepare.end" ? Object.values(event.variables) : [],
      );
      demand(
        values.every((value) => typeof value === "string"),
        "Its variables must be text.",
      );
    },
  };
}

export function cleanupRules(cleanup: CleanupDefinition, { args = {}, after, ...bed }: CleanupSample): Rules {
  const entry = { server: cleanup.server ?? "any", ...after, cleanup_func: cleanup.name, cleanup_args: args };
  return {
    async "can run twice, as it may after a crash"() {
      const run = await testRun(bed, [openTask(QUESTION, { cleanups: [entry, { ...entry }] })]);
      demandClean(run);
      demand(run.events.filter(({ type }) => type === "cleanup").length >= 2, "The sample never sets it off.");
    },
  };
}

function demandClean(run: TestRun): void {
  demandNoErrors(run);
  for (const event of run.events) {
    if (event.type === "cleanup") demand(!event.error, `\`${event.name}\` failed: ${event.error?.message}`);
  }
}
