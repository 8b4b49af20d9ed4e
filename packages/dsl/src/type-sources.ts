import { resolveReference } from "./json-schema/reference.js";
import { commonType, kindOf } from "./type-relations.js";
import { type Type, types } from "./type.js";
import { isRecord, type JsonSchema, type Value } from "./value.js";

function typeOf(value: Value, isSample: boolean): Type {
  const mark = isSample && { suggested: true };
  if (Array.isArray(value)) {
    // A sample list often ends in "...", which says nothing about its items.
    const items = value.map((item) => typeOf(item, isSample)).filter(({ kind }) => kind !== "unknown");
    return { ...types.list(commonType(items)), ...mark };
  }
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([key, field]): [string, Type] => [key, typeOf(field, isSample)]);
    const hasPlaceholderKey = isSample && fields.some(([key]) => /^[<[{].*[>\]}]$|^(\.{3}|…)$/.test(key));
    return { kind: "record", fields: Object.fromEntries(fields), open: hasPlaceholderKey || !fields.length, ...mark };
  }
  const isPlaceholder = isSample && (value === null || typeof value === "string");
  return { kind: isPlaceholder ? "unknown" : kindOf(value), ...mark } as Type;
}

export const typeOfValue = (value: Value): Type => typeOf(value, false);

/** What an `output_format` suggests. Its text is a placeholder for a value of any type. */
export const typeOfSample = (value: Value): Type => typeOf(value, true);

const SCALARS = new Map<unknown, Type>([
  ["string", types.text],
  ["number", types.number],
  ["integer", types.number],
  ["boolean", types.boolean],
  ["null", types.null],
]);

/** A type that covers every value that the schema allows. */
export function typeOfSchema(root: JsonSchema): Type {
  // Each part is read once, so shared references cost nothing and a cycle ends in `unknown`.
  const known = new Map<unknown, Type>();

  function visit(schema: Value | undefined): Type {
    if (!isRecord(schema)) return types.unknown;
    if (!known.has(schema)) known.set(schema, types.unknown).set(schema, read(schema));
    return known.get(schema)!;
  }

  function read(schema: Record<string, Value>): Type {
    const { $ref, type, properties, required, items, allOf } = schema;
    const listed = "const" in schema ? [schema.const] : schema.enum;
    const branches = schema.anyOf ?? schema.oneOf;
    if (typeof $ref === "string") return visit(resolveReference(root, $ref));
    if (Array.isArray(listed)) return commonType(listed.map(typeOfValue));
    if (!type && Array.isArray(branches)) return commonType(branches.map(visit));
    if (!type && Array.isArray(allOf) && allOf.length === 1) return visit(allOf[0]);

    function named(name: Value | undefined): Type {
      if (name === "array") return types.list(visit(schema.prefixItems ? undefined : items));
      if (name !== "object") return SCALARS.get(name) ?? types.unknown;
      const fields = Object.entries(isRecord(properties) ? properties : {}).map(([key, field]): [string, Type] => [
        key,
        Array.isArray(required) && required.includes(key) ? visit(field) : { ...visit(field), nullable: true },
      ]);
      const open = schema.additionalProperties !== false || "patternProperties" in schema;
      return { kind: "record", fields: Object.fromEntries(fields), open };
    }
    // Without `type`, `properties` and `items` only hint at one.
    if (!type) return { ...named(properties ? "object" : items && "array"), suggested: true };
    return commonType([type].flat().map(named));
  }

  return visit(root as Value);
}
