import { defineOp, z } from "@alidade/core";
import { equal, isRecord, preview, type Value } from "@alidade/dsl";

import { PASSED, valueAt, wrong } from "../shared/answers.js";

export const isDictEqual = defineOp({
  name: "playwright.is_dict_equal",
  description: "The answer is an object that equals `value`.",
  expected: z.custom<Record<string, Value>>(isRecord, "Give an object"),
  run(answer, { expected }) {
    if (!isRecord(answer)) return wrong(`Expected an object, but got ${preview(answer)}.`);
    for (const [key, wanted] of Object.entries(expected)) {
      const given = valueAt(answer, key);
      if (!equal(given, wanted)) wrong(`\`${key}\` is ${preview(given)}, not ${preview(wanted)}.`);
    }
    const extra = Object.keys(answer).find((key) => !Object.hasOwn(expected, key));
    return extra === undefined ? PASSED : wrong(`\`${extra}\` does not belong in the answer.`);
  },
});
