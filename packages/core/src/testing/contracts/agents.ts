import type { Script } from "../scripted-model.js";
import { type TestBed, testRun } from "../test-run.js";
import { demand, demandEqual, demandNoErrors, demandReplay, openTask, type Rules } from "./contract.js";

/** For an agent or a workflow. `script` must lead it to an answer. */
export interface AgentSample extends Omit<TestBed, "agent"> {
  config?: Record<string, unknown>;
  question?: string;
}

export function agentRules({ type }: { type: string }, sample: AgentSample): Rules {
  const { config, question = "What is six times seven?", ...rest } = sample;
  const bed: TestBed = { ...rest, agent: { type, config } };
  const tasks = [openTask(question)];
  return {
    async answers() {
      const run = await testRun(bed, tasks);
      demandNoErrors(run);
      demandEqual(run.trials[0]?.stop, "answered", "The trial's `stop`");
    },
    "gives the same answer on replay": () => demandReplay(bed, tasks),
    async "keeps trials apart"() {
      const marks = ["[trial a]", "[trial b]", "[trial c]"];
      const marked = marks.map((mark) => openTask(`${question} ${mark}`));
      const run = await testRun(bed, marked, { concurrency: 2 });
      demandNoErrors(run);
      for (const seen of [...run.requests, ...run.trials].map((each) => JSON.stringify(each))) {
        const found = marks.filter((mark) => seen.includes(mark));
        demand(found.length <= 1, "One trial saw another's question. Keep a trial's state inside its call.");
      }
    },
    async "does not pass off a model's failure as an answer"() {
      const { requests, trials } = await testRun({ ...bed, script: () => ({ error: "bad-request" }) }, tasks);
      if (requests.length > 0) demandEqual(trials[0]?.status, "errored", "With a failing model, the trial's status");
    },
    async "stops when it is cancelled"() {
      const controller = new AbortController();
      const script: Script = () => {
        controller.abort();
        return { text: "Too late.", delay: 60 };
      };
      const { requests, status } = await testRun({ ...bed, script }, tasks, { signal: controller.signal });
      if (requests.length > 0) demandEqual(status, "interrupted", "The run's status");
    },
  };
}
