import { readJsonAnswer } from "../../json.js";
import { commonType, joinTypes } from "../../type-relations.js";
import { type Type, types } from "../../type.js";
import type { Value, ValueRecord } from "../../value.js";
import { required, step } from "./definition.js";

const json = step({
  name: "json",
  description: "Parses text that is JSON, or has one fenced block of it.",
  input: types.text,
  infer: (input) => (input.kind === "text" && input.holds) || types.unknown,
  run: readJsonAnswer,
});

export const get = step({
  name: "get",
  description: "A record's value at a key, or null when the key is absent.",
  parameters: [required("key", "text")],
  input: types.record(),
  run: (record: ValueRecord, key: string) => (Object.hasOwn(record, key) ? record[key]! : null),
});

export const len = step({
  name: "len",
  description: "The number of items in a list.",
  input: types.list(),
  output: types.number,
  run: (items: Value[]) => items.length,
});

function typeOfValues(record: Type): Type {
  const fields = record.kind === "record" && !record.open ? Object.values(record.fields) : [];
  return types.list(commonType(fields));
}

export const structureSteps = [
  json,
  get,
  len,
  step({ name: "raw", description: "The value unchanged.", infer: (input) => input }),
  step({
    name: "list",
    description: "A list that holds just the value.",
    output: types.list(),
    infer: types.list,
    run: (value: Value) => [value],
  }),
  step({
    name: "keys",
    description: "A record's keys.",
    input: types.record(),
    output: types.list(types.text),
    run: Object.keys,
  }),
  step({
    name: "values",
    description: "A record's values.",
    input: types.record(),
    output: types.list(),
    infer: typeOfValues,
    run: (record: ValueRecord) => Object.values(record),
  }),
  step({
    name: "default",
    description: "The value, or the fallback in place of null.",
    parameters: [required("fallback", "value")],
    infer: (input, fallback) =>
      input.kind === "null" ? fallback! : joinTypes({ ...input, nullable: false }, fallback!),
    run: (value: Value, fallback: Value) => value ?? fallback,
  }),
];
