import { coreFunctions, types } from "@alidade/dsl";
import fc from "fast-check";

export const seeded = (numRuns) => ({ seed: 20270102, numRuns });

const { constantFrom: pick, oneof, tuple } = fc;

/** Text made of the language's own pieces, in any order. */
export const tokenSoup = fc
  .array(
    oneof(
      pick(
        ...`-> ( ) [ ] : , " ' \\ $ = >= and or not in true 0 -1 1.5 1e999 where( get( map( any __proto__ 城 😀`.split(
          " ",
        ),
        " ",
        "\n",
      ),
      pick(...coreFunctions.map(({ name }) => name)),
    ),
    { maxLength: 14 },
  )
  .map((pieces) => pieces.join(""));

const quoted = fc
  .string({ unit: oneof(fc.string({ unit: "binary", maxLength: 1 }), pick(...`"'\\\b\n),`, "->")) })
  .map(JSON.stringify);
const literal = oneof(quoted, pick("1", "-2.5", "1e30", "1e999", "9007199254740993", "null", "true", '[1, ["a"], []]'));

/** Well-formed pipelines, which need not be well typed. */
export const { pipeline: anyPipeline } = fc.letrec((tie) => ({
  pipeline: fc.array(tie("step"), { minLength: 1, maxLength: 3 }).map((steps) => steps.join("->")),
  step: oneof(
    { maxDepth: 3, depthSize: "small" },
    pick(
      "json",
      "len()",
      "get()",
      "get(a b)",
      "get( it's (x), y )",
      "get(城市)",
      "raw[0][1:]",
      "at(-1)",
      "raw[:-2]",
      "match(\\d{1,3})",
    ),
    tuple(quoted, quoted).map(([a, b]) => `replace(${a} ,${b})`),
    quoted.map((key) => `get(${key})`),
    tie("pipeline").map((inner) => `map( ${inner} )`),
    tuple(tie("test"), pick(" and ", " or "), tie("test")).map((parts) => `where(${parts.join("")})`),
  ),
  test: tuple(
    pick("", "not "),
    oneof(pick(""), tie("pipeline")),
    pick(" = ", "==", "<=", " in ", " matches "),
    oneof(literal, tie("pipeline")),
  ).map((parts) => parts.join("")),
}));

const nullable = (type) =>
  oneof(
    { arbitrary: type, weight: 4 },
    type.map((inner) => ({ ...inner, nullable: true })),
  );

export const { type: anyType } = fc.letrec((tie) => ({
  type: nullable(
    oneof(
      { maxDepth: 3 },
      pick(types.number, types.text, types.boolean),
      tie("type").map((item) => types.list(item)),
      fc.record({ a: tie("type"), b: tie("type") }).map((fields) => types.record(fields)),
    ),
  ),
}));

export function valuesOf(type) {
  if (type.nullable) return fc.option(valuesOf({ ...type, nullable: false }), { freq: 2 });
  if (type.kind === "list") return fc.array(valuesOf(type.item), { maxLength: 3 });
  if (type.kind === "record") return fc.record({ a: valuesOf(type.fields.a), b: valuesOf(type.fields.b) });
  return { number: pick(0, 2, -1.5, 2n ** 64n), text: pick("", "a b", "12"), boolean: fc.boolean() }[type.kind];
}
