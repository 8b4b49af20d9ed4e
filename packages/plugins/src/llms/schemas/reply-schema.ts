import type { JsonSchema } from "@alidade/dsl";

import { byIdentity } from "../wire/json-text.js";
import { convertSchema, STANDARD } from "./convert-schema.js";
import { asSchema, hasType, holdsSchemas, keepKeywords, listOf } from "./schema-walk.js";

const ENFORCEABLE = new Set(
  "type title description enum const anyOf items properties additionalProperties required".split(" "),
);

interface ClosedSchema {
  /** Absent where closing it would forbid a reply that was asked for, as with a map of any keys. */
  schema: JsonSchema | undefined;
  hasOptionalKeys: boolean;
}

/** The form that constrained decoding needs: every value has a type, and every object lists all its keys. */
export const closeSchema = byIdentity((source: JsonSchema): ClosedSchema => {
  let fits = true;
  let hasOptionalKeys = false;
  const adapt = (schema: JsonSchema): JsonSchema => {
    fits &&= Boolean(schema.type ?? schema.anyOf ?? schema.enum);
    fits &&= Object.keys(schema).every((keyword) => ENFORCEABLE.has(keyword) || !holdsSchemas(keyword));
    if (!hasType(schema, "object")) return keepKeywords(schema, ENFORCEABLE);
    const keys = Object.keys(asSchema(schema.properties));
    const required = listOf(schema.required);
    fits &&= keys.length > 0 && !schema.additionalProperties && required.every((key) => keys.includes(String(key)));
    hasOptionalKeys ||= keys.some((key) => !required.includes(key));
    return keepKeywords({ ...schema, additionalProperties: false }, ENFORCEABLE);
  };
  const { schema, warnings } = convertSchema(source, { inlinesReferences: true, adapt }, "any");
  return { schema: fits && warnings.length === 0 ? schema : undefined, hasOptionalKeys };
});

/** OpenAI takes only an object, and is strict only when no key is optional. */
export const openAiReplyFormat = byIdentity(
  (source: JsonSchema): { name: string; schema: JsonSchema; strict: boolean } | undefined => {
    if (source.type !== "object") return undefined;
    const { schema, hasOptionalKeys } = closeSchema(source);
    return schema && !hasOptionalKeys
      ? { name: "reply", schema, strict: true }
      : { name: "reply", schema: convertSchema(source, STANDARD, "any").schema, strict: false };
  },
);
