import { type FunctionDefinition, hasType, isUnsuitableValue, stringifyJson, type Value } from "@alidade/dsl";

import { messageOf } from "../../errors.js";
import type { Op } from "../../plugin/checks-and-actions.js";
import { defineAgent, definePlugin } from "../../plugin/plugin.js";
import { type TestBed, testRun } from "../test-run.js";
import {
  demand,
  demandEqual,
  demandNoErrors,
  demandReplay,
  frozen,
  ODD_VALUES,
  openTask,
  type Rules,
} from "./contract.js";

export interface FunctionSample {
  input: Value;
  args?: readonly Value[];
  output: Value;
}

export function functionRules(step: FunctionDefinition, { input, args = [], output }: FunctionSample): Rules {
  const run = (value: Value): Value => step.run(frozen(structuredClone(value)), ...args);
  const accepts = (value: Value): boolean => !step.input || [step.input].flat().some((type) => hasType(value, type));
  return {
    "gives the sample's output each time, and leaves its input as it is"() {
      demandEqual(run(input), output, "The output");
      demandEqual(run(input), output, "The second output");
    },
    "takes and gives the types that it declares"() {
      demand(accepts(input), "The sample's input does not have the declared `input` type.");
      demand(!step.output || hasType(run(input), step.output), "The output does not have the declared `output` type.");
    },
    "refuses an odd value only with UnsuitableValue"() {
      for (const value of ODD_VALUES.filter(accepts)) {
        try {
          demand(run(value) !== undefined, "it returned nothing");
        } catch (error) {
          demand(isUnsuitableValue(error), `On ${stringifyJson(value)}, a trial would be errored: ${messageOf(error)}`);
        }
      }
    },
  };
}

/** `script` gives the replies of the judge. */
export interface OpSample extends Omit<TestBed, "agent"> {
  value?: Value;
  op_args?: Value;
  /** Values that must pass, and values that must fail. */
  pass: readonly Value[];
  fail: readonly Value[];
}

const PARROT = "testing.parrot";

export function opRules({ name }: Op, { value, op_args, pass, fail, ...sample }: OpSample): Rules {
  const parrot = defineAgent({ type: PARROT, run: ({ question }) => Promise.resolve({ text: question }) });
  const plugins = [...(sample.plugins ?? []), definePlugin({ name: PARROT, agents: [parrot] })];
  const bed: TestBed = { ...sample, plugins, agent: { type: PARROT } };
  const check = JSON.parse(JSON.stringify({ func: "json", op: name, value, op_args })) as object;
  const tasksOf = (answers: readonly Value[]): object[] =>
    answers.map((answer) => openTask(stringifyJson(answer), { evaluators: [check] }));
  return {
    async "passes and fails the sample's values"() {
      const run = await testRun(bed, tasksOf([...pass, ...fail]));
      demandNoErrors(run);
      for (const [index, { status, answer, checks }] of run.trials.entries()) {
        demandEqual(status, index < pass.length ? "passed" : "failed", `${answer} ${checks[0]?.reason}`.trim());
      }
    },
    async "does not throw on an odd answer"() {
      const errored = (await testRun(bed, tasksOf(ODD_VALUES))).trials.find(({ status }) => status === "errored");
      demand(!errored, `On ${errored?.answer}, the trial is errored: ${errored?.error?.message}`);
    },
    "gives the same verdicts on replay": () => demandReplay(bed, tasksOf([...pass, ...fail])),
  };
}
