import * as z from "zod";

import { isRecord } from "../../value.js";
import type { ReferenceKind } from "../markers.js";

/**
 * What becomes of a key that an object does not list. Under `warn` a likely misspelling is still an error; under
 * `ignore` it is a warning.
 */
export type UnknownKeys = "refuse" | "warn" | "ignore";

/** The JSON Schema of what a zod schema takes in, with its markers. It is all that the compiler reads of a schema. */
export interface Shape {
  type?: string | string[];
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  required?: string[];
  items?: Shape;
  prefixItems?: Shape[];
  anyOf?: Shape[];
  oneOf?: Shape[];
  allOf?: Shape[];
  const?: unknown;
  enum?: unknown[];
  $ref?: string;
  $defs?: Record<string, Shape>;
  "x-reference"?: ReferenceKind;
  "x-template"?: readonly string[];
  "x-pipeline"?: boolean;
  "x-secret"?: boolean;
  /** A later step reads it, so it is left as written. */
  "x-opaque"?: boolean;
  /** No variable expands in it, at any depth. */
  "x-verbatim"?: boolean;
  /** Its variables are noted now and expanded at launch. */
  "x-deferred"?: boolean;
  "x-unknown-keys"?: UnknownKeys;
  [keyword: string]: unknown;
}

export const ANY: Shape = {};

const shapes = new WeakMap<object, Shape>();

/** Worked out once for each schema. A schema of another library than zod shows nothing. */
export function shapeOf(schema: object | undefined): Shape {
  if (!schema || !("_zod" in schema)) return ANY;
  let shape = shapes.get(schema);
  if (!shape) {
    const { $schema, ...converted } = z.toJSONSchema(schema as z.ZodType, { io: "input", unrepresentable: "any" });
    shapes.set(schema, (shape = converted as Shape));
  }
  return shape;
}

/** The plain shapes that a value may have, with references followed and unions opened. Markers carry into each. */
export function alternativesOf(shape: Shape, root: Shape): Shape[] {
  if (!shape.$ref && !shape.anyOf && !shape.oneOf && !shape.allOf) return [shape];
  const { $ref, anyOf, oneOf, allOf, ...own } = shape;
  if (allOf) return [allOf.flatMap((part) => alternativesOf(part, root)).reduce(mergeShapes, own)];
  const target = $ref === "#" ? root : (root.$defs?.[$ref?.replace("#/$defs/", "") ?? ""] ?? ANY);
  return (anyOf ?? oneOf ?? [target])
    .flatMap((branch) => alternativesOf(branch, root))
    .map((branch) => ({ ...branch, ...own }));
}

/** An object with the keys of both. */
export function mergeShapes(first: Shape, second: Shape): Shape {
  const branches = second.anyOf ?? second.oneOf;
  if (branches) return { ...second, oneOf: undefined, anyOf: branches.map((branch) => mergeShapes(first, branch)) };
  if (!first.properties && !second.properties) return { ...first, ...second };
  return { ...first, ...second, properties: { ...first.properties, ...second.properties } };
}

export function typesOf({ type }: Shape): string[] {
  return typeof type === "string" ? [type] : (type ?? []);
}

/** Whether the value has the right kind, and is one of the choices if there are any. */
export function admits(shape: Shape, value: unknown): boolean {
  if ("const" in shape) return shape.const === value;
  if (shape.enum) return shape.enum.includes(value);
  if (shape.type === undefined) return true;
  const types = typesOf(shape);
  if (typeof value === "number" || typeof value === "bigint")
    return types.includes("number") || types.includes("integer");
  if (Array.isArray(value)) return types.includes("array");
  return types.includes(value === null ? "null" : typeof value);
}

/** The alternative that the value was most likely meant for. */
export function bestAlternative(alternatives: readonly Shape[], value: unknown): Shape | undefined {
  const admitting = alternatives.filter((shape) => admits(shape, value));
  if (admitting.length < 2 || !isRecord(value)) return admitting[0];
  const fit = ({ properties, required = [] }: Shape): number =>
    Object.entries(value).reduce(
      (score, [key, item]) => {
        const property = properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
        if (!property) return properties ? score - 1 : score;
        return score + (admits(property, item) ? 1 : "const" in property ? -100 : 0);
      },
      -required.filter((key) => !Object.hasOwn(value, key)).length,
    );
  return admitting.reduce((best, shape) => (fit(shape) > fit(best) ? shape : best));
}
