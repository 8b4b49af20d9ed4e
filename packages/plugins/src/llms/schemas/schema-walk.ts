import { unescape } from "node:querystring";

import { isRecord, type JsonSchema } from "@alidade/dsl";

const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas"]);
const SCHEMA_PLACES = new Set(
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames anyOf oneOf allOf not if then else".split(
    " ",
  ),
);

export const holdsSchemas = (keyword: string): boolean => SCHEMA_MAPS.has(keyword) || SCHEMA_PLACES.has(keyword);

export const asSchema = (value: unknown): JsonSchema => (isRecord(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const hasType = (schema: JsonSchema, type: string): boolean => [schema.type].flat().includes(type);

/** A copy with `convert` applied to each schema directly inside. A property that is named like a keyword is no keyword. */
export function mapInnerSchemas(schema: JsonSchema, convert: (inner: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(visit) : isRecord(value) ? convert(value) : value;
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => {
      if (!SCHEMA_MAPS.has(keyword)) return [keyword, SCHEMA_PLACES.has(keyword) ? visit(value) : value];
      const entries = Object.entries(asSchema(value)).map(([name, inner]) => [name, convert(asSchema(inner))]);
      return [keyword, Object.fromEntries(entries)];
    }),
  );
}

/** What a `$ref` such as `#/$defs/page` points at within `root`. */
export function resolveReference(root: JsonSchema, reference: string): JsonSchema | undefined {
  const [start, ...steps] = reference.split("/");
  let target: unknown = start === "#" ? root : undefined;
  for (const step of steps) {
    const key = unescape(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target =
      typeof target === "object" && target && Object.hasOwn(target, key) ? (target as JsonSchema)[key] : undefined;
  }
  return isRecord(target) ? target : undefined;
}

/** One schema that has the properties of all, and demands what each demands. */
export function mergeSchemas(schemas: readonly JsonSchema[]): JsonSchema {
  const merged: JsonSchema = Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema)));
  if (merged.properties) {
    merged.properties = Object.fromEntries(schemas.flatMap(({ properties }) => Object.entries(asSchema(properties))));
  }
  if (merged.required) merged.required = [...new Set(schemas.flatMap(({ required }) => listOf(required)))];
  return merged;
}

/** Keeps the keywords in `supported`. Plain constraints among the rest move into the description, for the model to read. */
export function keepKeywords(schema: JsonSchema, supported: ReadonlySet<string>): JsonSchema {
  const entries = Object.entries(schema);
  const kept = Object.fromEntries(entries.filter(([keyword]) => supported.has(keyword)));
  const notes = entries
    .filter(([keyword]) => !supported.has(keyword) && !holdsSchemas(keyword))
    .map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`);
  if (notes.length > 0) {
    const description = typeof kept.description === "string" ? kept.description : "";
    kept.description = `${description} (${notes.join(", ")})`.trim();
  }
  return kept;
}
