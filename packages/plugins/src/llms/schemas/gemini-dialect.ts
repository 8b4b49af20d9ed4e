import type { JsonSchema } from "@alidade/dsl";

import type { Dialect } from "./convert-schema.js";
import { asSchema, holdsSchemas, keepKeywords, listOf, mergeSchemas } from "./schema-walk.js";

const SUPPORTED = new Set(
  "type format title description enum items prefixItems minItems maxItems minimum maximum anyOf properties additionalProperties required".split(
    " ",
  ),
);

/** The part of JSON Schema that Gemini documents. */
export const GEMINI: Dialect = {
  inlinesReferences: true,
  adapt({ allOf, oneOf, const: constant, ...own }, warn) {
    const schema: JsonSchema = mergeSchemas([...listOf(allOf).map(asSchema), own]);
    if (oneOf) schema.anyOf = [...listOf(schema.anyOf), ...listOf(oneOf)];
    if (constant !== undefined) schema.enum = [constant];
    if (listOf(schema.enum).some((value) => typeof value !== "string" && typeof value !== "number")) {
      schema["one of"] = schema.enum;
      delete schema.enum;
    }
    if (typeof schema.additionalProperties === "boolean") delete schema.additionalProperties;
    const required = listOf(schema.required).map((name) => [String(name), {}] as const);
    if (required.length > 0) {
      const properties = asSchema(schema.properties);
      schema.properties = { ...properties, ...Object.fromEntries(required.filter(([name]) => !(name in properties))) };
    }
    for (const keyword of Object.keys(schema)) {
      // Names are text in any case, which is all that most `propertyNames` say.
      if (SUPPORTED.has(keyword) || JSON.stringify(schema[keyword]) === '{"type":"string"}') continue;
      if (holdsSchemas(keyword)) warn(`\`${keyword}\` is left out`);
    }
    return keepKeywords(schema, SUPPORTED);
  },
};
