import { isRecord, type JsonSchema } from "@alidade/dsl";

import { asSchema, hasType, listOf, mapInnerSchemas, mergeSchemas, resolveReference } from "./schema-walk.js";

export interface Dialect {
  /** Whether references must be replaced by what they point at. */
  inlinesReferences: boolean;
  /** Fits one schema, whose inner schemas are done already. */
  adapt?(schema: JsonSchema, warn: (message: string) => void): JsonSchema;
}

export interface ConvertedSchema {
  schema: JsonSchema;
  /** What was filled in or lost. */
  warnings: string[];
}

/** JSON Schema 2020-12, as OpenAI and Anthropic take it. */
export const STANDARD: Dialect = { inlinesReferences: false };

const MAX_DEPTH = 64;
/** References that fan out can make a small schema exponentially large. */
const MAX_INLINED_REFERENCES = 1000;
const MAX_RECURSION = 2;

/** Makes a copy that a provider accepts: one loose schema would have it refuse the whole request. */
export function convertSchema(source: JsonSchema, dialect: Dialect, root: "object" | "any"): ConvertedSchema {
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const definitions = new Map<JsonSchema, string>();
  let inlined = 0;

  function convert(given: JsonSchema, trail: readonly JsonSchema[]): JsonSchema {
    const { $ref, $schema, $id, $anchor, $comment, $defs, definitions: older, ...schema } = given;
    if (trail.length > MAX_DEPTH) {
      warn(`what is nested more than ${MAX_DEPTH} deep is left open`);
      return {};
    }
    const deeper = [...trail, given];
    const target = typeof $ref === "string" ? resolveReference(source, $ref) : undefined;
    if (typeof $ref === "string" && !target) warn(`the reference ${$ref} leads nowhere, so any value is allowed there`);
    if (target && dialect.inlinesReferences) {
      const visits = trail.filter((earlier) => earlier.$ref === $ref).length;
      if (visits < MAX_RECURSION && ++inlined <= MAX_INLINED_REFERENCES)
        return convert({ ...target, ...schema }, deeper);
      warn(`the reference ${String($ref)} is unrolled only so far, and left open below that`);
      return convert({ ...(typeof target.type === "string" && { type: target.type }), ...schema }, deeper);
    }
    const converted = mapInnerSchemas(modernize(schema, warn), (inner) => convert(inner, deeper));
    if (target) converted.$ref = `#/$defs/${nameOf(target, String($ref))}`;
    return dialect.adapt?.(converted, warn) ?? converted;
  }

  function nameOf(target: JsonSchema, reference: string): string {
    let name = definitions.get(target);
    if (name !== undefined) return name;
    name = reference.replace(/^.*\//, "").replace(/\W/g, "_");
    while ([...definitions.values()].includes(name)) name += "_";
    definitions.set(target, name);
    return name;
  }

  const schema = convert(root === "object" ? objectRoot(source, warn) : source, []);
  // Only definitions in use are sent. Converting one may add others, which this loop then reaches.
  const used: [string, JsonSchema][] = [];
  for (const [target, name] of definitions) used.push([name, convert(target, [])]);
  if (used.length > 0) schema.$defs = Object.fromEntries(used);
  return { schema, warnings: [...warnings] };
}

/** Rewrites the forms of older drafts and of OpenAPI, and fills in the keys that providers insist on. */
function modernize(given: JsonSchema, warn: (message: string) => void): JsonSchema {
  const { nullable, additionalItems, ...schema } = given;
  if (nullable === true && typeof schema.type === "string" && schema.type !== "null")
    schema.type = [schema.type, "null"];
  if (!Array.isArray(schema.required)) delete schema.required;
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[flag] === true && bound in schema) {
      schema[flag] = schema[bound];
      delete schema[bound];
    } else if (typeof schema[flag] === "boolean") delete schema[flag];
  }
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = asSchema(additionalItems);
  }
  if (hasType(schema, "object")) schema.properties ??= {};
  if (hasType(schema, "array") && !isRecord(schema.items)) {
    if (!schema.prefixItems) warn("an array has no `items`, so any item is allowed");
    schema.items = {};
  }
  return schema;
}

/** Arguments are one object: no provider takes a union or a reference at the top. */
function objectRoot(source: JsonSchema, warn: (message: string) => void): JsonSchema {
  const seen = new Set<JsonSchema>();

  function flatten(given: unknown): JsonSchema {
    const schema = asSchema(given);
    if (seen.has(schema) || seen.size > MAX_INLINED_REFERENCES) return {};
    seen.add(schema);
    const { $ref, allOf, anyOf, oneOf, not, enum: values, ...own } = schema;
    const parts = [...(typeof $ref === "string" ? [resolveReference(source, $ref)] : []), ...listOf(allOf)].map(
      flatten,
    );
    const choices = [...listOf(anyOf), ...listOf(oneOf)].map(flatten);
    if (choices.length > 0) warn("the alternatives at its top level are merged into one object");
    return mergeSchemas([...(choices.length > 0 ? [anyChoice(choices)] : []), ...parts, own]);
  }

  const root = flatten(source);
  if (!root.properties) warn("it has no `properties`, so the model sees no parameters");
  return { ...root, type: "object" };
}

function anyChoice(choices: readonly JsonSchema[]): JsonSchema {
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, schema] of choices.flatMap(({ properties }) => Object.entries(asSchema(properties)))) {
    forms.set(name, (forms.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(schema), schema));
  }
  const properties = [...forms].map(([name, distinct]): [string, unknown] => {
    const anyOf = [...distinct.values()];
    return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
  });
  return {
    properties: Object.fromEntries(properties),
    required: listOf(choices[0]?.required).filter((name) =>
      choices.every(({ required }) => listOf(required).includes(name)),
    ),
  };
}
