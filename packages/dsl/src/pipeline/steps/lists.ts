import { compare, identity } from "../../compare.js";
import { narrowInteger, preview } from "../../json.js";
import { itemOf } from "../../type-relations.js";
import { type Type, types } from "../../type.js";
import { reject } from "../../unsuitable.js";
import type { Value } from "../../value.js";
import { optional, required, step, type StepDefinition } from "./definition.js";
import type { Predicate } from "./flow.js";

type Projection = (value: Value) => Value;

const input = types.list();
const sameList = { input, output: input, infer: (list: Type): Type => types.list(itemOf(list)) };
const by = [optional("by", "pipeline")];
const itself: Projection = (value) => value;

const keyed = (items: Value[], key = itself): [Value, Value][] => items.map((item) => [key(item), item]);

function extreme(name: string, adjective: string, sign: number): StepDefinition {
  return step({
    name,
    description: `The ${adjective} item, by itself or by what a pipeline gives for it.`,
    parameters: by,
    input,
    infer: itemOf,
    run: (items: Value[], key?: Projection) =>
      items.length
        ? keyed(items, key).reduce((best, next) => (sign * compare(next[0], best[0]) > 0 ? next : best))[1]
        : reject("The list is empty."),
  });
}

function sum(numbers: (number | bigint)[]): Value {
  if (numbers.every((item) => typeof item === "bigint" || Number.isInteger(item))) {
    return narrowInteger(numbers.reduce<bigint>((total, item) => total + BigInt(item), 0n));
  }
  return numbers.reduce<number>((total, item) => total + Number(item), 0);
}

function itemAt(items: Value[], index: number): Value {
  const item = items.at(index);
  return item === undefined ? reject(`There is no item ${index} in ${preview(items)}.`) : item;
}

export const at = step({
  name: "at",
  description: "The item at an index, from 0; negative counts from the end. Also written `[0]`.",
  parameters: [required("index", "integer")],
  input,
  infer: itemOf,
  run: itemAt,
});

const slice = step({
  name: "slice",
  description: "The items or characters from one index to just before another. Also written `[1:3]`.",
  parameters: [required("from", "integer"), optional("to", "integer")],
  input: [input, types.text],
  infer: (whole) => (whole.kind === "text" ? types.text : whole),
  run: (whole: Value[] | string, from: number, to?: number) =>
    typeof whole === "string" ? [...whole].slice(from, to).join("") : whole.slice(from, to),
});

/** These compare items, or what their pipeline gives, by order. */
export const orderingSteps = [
  step({
    name: "sort",
    description: "Sorts a list in rising order, by its items or by what a pipeline gives for each.",
    parameters: by,
    ...sameList,
    run: (items: Value[], key?: Projection) =>
      keyed(items, key)
        .sort(([a], [b]) => compare(a, b))
        .map(([, item]) => item),
  }),
  extreme("min", "smallest", -1),
  extreme("max", "largest", 1),
];

export const listSteps = [
  at,
  slice,
  ...orderingSteps,
  step({
    name: "map",
    description: "A list of what the pipeline gives for each item.",
    parameters: [required("pipeline", "pipeline")],
    input,
    output: input,
    infer: (_, result) => types.list(result),
    run: (items: Value[], project: Projection) => items.map(project),
  }),
  step({
    name: "all",
    description: "Whether a list has items, and each meets the condition.",
    parameters: [required("condition", "condition")],
    input,
    output: types.boolean,
    run: (items: Value[], meets: Predicate) => items.length > 0 && items.every(meets),
  }),
  step({
    name: "count",
    description: "The number of items that meet the condition.",
    parameters: [optional("condition", "condition")],
    input,
    output: types.number,
    run: (items: Value[], meets?: Predicate) => (meets ? items.filter(meets) : items).length,
  }),
  step({
    name: "unique",
    description: "Keeps the first of equal items, or of items for which a pipeline gives equal values.",
    parameters: by,
    ...sameList,
    run(items: Value[], key: Projection = itself) {
      const seen = new Set<string>();
      return items.filter((item) => seen.size < seen.add(identity(key(item))).size);
    },
  }),
  step({
    name: "reverse",
    description: "A list in reverse order.",
    ...sameList,
    run: (items: Value[]) => items.toReversed(),
  }),
  step({
    name: "sum",
    description: "The total of a list of numbers; exact for integers.",
    input: types.list(types.number),
    output: types.number,
    run: sum,
  }),
];
