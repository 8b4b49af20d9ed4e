import { analyzeSchema, hasType, typeOfSchema, validateSchema } from "@alidade/dsl";
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";

import { seeded } from "./arbitraries.js";

const { constantFrom: pick } = fc;
const size = fc.nat(2);

const { value, schema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 2, depthIdentifier: "schema" }, fc.boolean(), tie("schema"), tie("schema"));
  const children = fc.array(child, { minLength: 1, maxLength: 2 });
  const each = (names, arbitrary) => names.split(" ").map((name) => fc.record({ [name]: arbitrary }));
  const keyword = fc.oneof(
    ...each("type type type", pick("string", "integer", "number", "array", "object", ["boolean", "null"])),
    ...each(
      "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties",
      size,
    ),
    ...each("items additionalProperties propertyNames not", child),
    ...each("allOf anyOf oneOf prefixItems", children),
    ...each("properties patternProperties dependentSchemas", fc.record({ a: child })),
    fc.record({ if: child, then: child, else: child }),
    pick({ const: 1 }, { enum: [true, "a", [1]] }, { multipleOf: 2 }, { pattern: "^a" }, { required: ["a"] }),
    pick({ uniqueItems: true }, { dependentRequired: { a: ["b"] } }),
  );
  return {
    schema: fc.array(keyword, { minLength: 1, maxLength: 3 }).map((parts) => Object.assign({}, ...parts)),
    value: fc.oneof(
      { maxDepth: 2 },
      pick(null, true, 0, 1, 2, 1.5, "", "a", "😀b"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(pick("a", "b", "ab"), tie("value"), { noNullPrototype: true }),
    ),
  };
});

test("verdicts agree with Ajv's, and a valid value has the schema's type", () => {
  const ajv = new Ajv({ strict: false });
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 10 }), (rules, values) => {
      expect(analyzeSchema(rules)).toEqual([]);
      const isValid = ajv.compile(rules);
      const type = typeOfSchema(rules);
      for (const item of values) {
        expect(validateSchema(rules, item).length === 0).toBe(isValid(item));
        if (isValid(item) && !JSON.stringify(type).includes("suggested")) expect(hasType(item, type)).toBe(true);
      }
    }),
    seeded(500),
  );
});

test("messages name the place and the value", () => {
  const rules = {
    properties: { stops: { items: { type: "string" }, contains: { const: "Oslo" } } },
    required: ["constructor"],
  };
  expect(validateSchema(rules, { stops: ["Bergen", 3] })).toEqual([
    "$.constructor is required.",
    "$.stops[1] must be of type string, but is 3.",
    '$.stops must have at least 1 items that match `contains`, but is ["Bergen",3].',
  ]);
});

test("mistakes in a schema are found", () => {
  const rules = {
    requierd: [],
    description: "",
    properties: { a: { pattern: "(", $ref: "other.json" } },
    unevaluatedItems: false,
  };
  expect(analyzeSchema(rules).map(({ severity, path }) => `${severity} ${path.join(".")}`)).toEqual([
    "warning requierd",
    "error properties.a.pattern",
    "error properties.a.$ref",
    "error unevaluatedItems",
  ]);
});

test("a schema that refers to itself without end gives a message", () => {
  expect(validateSchema({ $ref: "#" }, 1)).toEqual([expect.stringContaining("cannot be applied")]);
});
