import { isRecord } from "../../value.js";
import { type Shape, typesOf } from "./shape.js";

const VARIABLE = "\\{\\{.*\\}\\}";
/** Validators pass over these, and completion reads them. */
const EDITOR_MARKERS = new Set(["x-reference", "x-pipeline"]);

/** Makes a shape accept what the compiler accepts, no more and no less, and moves its references under `root`. */
export function forEditors(shape: Shape, root = "#"): Shape {
  const convert = (inner: unknown): unknown => {
    if (Array.isArray(inner)) return inner.map(convert);
    return isRecord(inner) ? forEditors(inner, root) : inner;
  };
  const result: Shape = {};
  for (const [keyword, value] of Object.entries(shape)) {
    if (value === undefined || (keyword.startsWith("x-") && !EDITOR_MARKERS.has(keyword)) || keyword === "id") continue;
    if (keyword === "properties" || keyword === "$defs") {
      result[keyword] = Object.fromEntries(
        Object.entries(value as object).map(([key, inner]) => [key, convert(inner) as Shape]),
      );
    } else {
      result[keyword] = /^(items|prefixItems|additionalProperties|(any|one|all)Of)$/.test(keyword)
        ? convert(value)
        : value;
    }
  }
  if (shape.$ref) result.$ref = root + shape.$ref.slice(1);
  if (shape.properties && !shape.additionalProperties && shape["x-unknown-keys"] !== "ignore") {
    Object.assign(result, { additionalProperties: false, patternProperties: { "^x-": {} } });
  }
  return withSpellings(result);
}

/** A scalar may be a variable, and may be written as another kind that reads as its own. */
function withSpellings(shape: Shape): Shape {
  const [type, other] = typesOf(shape);
  if (other || "const" in shape) return shape;
  if (type === "number" || type === "integer") {
    return shape.enum ? shape : { ...shape, type: [type, "string"], pattern: `${VARIABLE}|^[-+]?[\\d_.]+$` };
  }
  if (type === "boolean")
    return { ...shape, type: [type, "string"], pattern: `${VARIABLE}|^(true|false|[Yy]es|[Nn]o|[Oo]n|[Oo]ff)$` };
  if (type !== "string") return shape;
  const { description, default: fallback, ...rules } = shape;
  const notes = {
    ...(description !== undefined && { description }),
    ...(fallback !== undefined && { default: fallback }),
  };
  if (shape.enum || shape.format || shape.pattern) return { ...notes, anyOf: [rules, { type, pattern: VARIABLE }] };
  return { ...shape, type: [type, "number", "boolean"] };
}
