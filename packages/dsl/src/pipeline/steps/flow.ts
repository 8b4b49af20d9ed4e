import { itemOf } from "../../type-relations.js";
import { type Type, types } from "../../type.js";
import type { Value } from "../../value.js";
import { optional, required, step } from "./definition.js";

export type Predicate = (value: Value) => boolean;

// These change how many values there are, or where they come from, so the checker and the evaluator know each one.

export const foreach = step({
  name: "foreach",
  description: "Goes on with each item of a list. Every item must pass the check.",
  input: types.list(),
  infer: itemOf,
});

export const collect = step({
  name: "collect",
  description: "Undoes `foreach`: gathers all values into one list.",
  output: types.list(),
  infer: types.list,
});

export const where = step({
  name: "where",
  description: "Keeps the items of a list that meet the condition. After `foreach`, keeps the values that do.",
  parameters: [required("condition", "condition")],
  input: types.list(),
  infer: (input) => input,
  run: (items: Value[], meets: Predicate) => items.filter(meets),
});

export const any = step({
  name: "any",
  description: "Whether some item meets the condition. As a last step without one, lets one passing value be enough.",
  parameters: [optional("condition", "condition")],
  input: types.list(),
  output: types.boolean,
  run: (items: Value[], meets: Predicate) => items.some(meets),
});

const call: Type = types.record({
  server: types.text,
  tool: types.text,
  arguments: types.record(),
  isError: types.boolean,
  result: types.text,
});

export const calls = step({
  name: "calls",
  description: "As a first step, gives the agent's tool calls in order, in place of its answer.",
  output: types.list(call),
});
