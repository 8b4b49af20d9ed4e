import { isNumber } from "../compare.js";
import { isRecord, type Value } from "../value.js";

/** The keywords of drafts 7 to 2020-12 that are enforced. */
export type Keywords = {
  $ref?: string;
  type?: string | string[];
  const?: Value;
  enum?: Value[];
  pattern?: string;
  required?: string[];
  uniqueItems?: boolean;
  items?: Subschema | Subschema[];
} & { [Name in (typeof NUMBERS)[number]]?: number } & { [Name in (typeof SCHEMAS)[number]]?: Subschema } & {
  [Name in (typeof SCHEMA_LISTS)[number]]?: Subschema[];
} & { [Name in (typeof SCHEMA_RECORDS)[number]]?: Record<string, Subschema> } & {
  [Name in (typeof DEPENDENCIES)[number]]?: Record<string, Subschema | string[]>;
};

export type Subschema = boolean | Keywords;

// prettier-ignore
export const NUMBERS = [
  "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
  "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
] as const;
// prettier-ignore
export const SCHEMAS = ["additionalItems", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"] as const;
export const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"] as const;
export const SCHEMA_RECORDS = ["properties", "patternProperties", "$defs", "definitions"] as const;
export const DEPENDENCIES = ["dependencies", "dependentRequired", "dependentSchemas"] as const;

export const TYPE_TESTS = new Map<unknown, (value: Value) => boolean>([
  ["null", (value) => value === null],
  ["boolean", (value) => typeof value === "boolean"],
  ["string", (value) => typeof value === "string"],
  ["number", isNumber],
  ["integer", (value) => typeof value === "bigint" || Number.isInteger(value)],
  ["array", Array.isArray],
  ["object", isRecord],
]);
