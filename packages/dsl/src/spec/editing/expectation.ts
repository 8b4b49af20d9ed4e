import type { ValuePath } from "../../diagnostic.js";
import { validateSchema } from "../../index.js";
import { resolveReference } from "../../json-schema/reference.js";
import type { Shape } from "../values/shape.js";

/** A value that a schema names. */
export interface Choice {
  value: unknown;
  description?: string | undefined;
}

export function valueAt(root: unknown, path: ValuePath): unknown {
  return path.reduce(
    (value, key) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string | number, unknown>)[key]
        : undefined,
    root,
  );
}

/** Every part of an editor schema that speaks of the value at `path`, given what the document already says. */
export function shapesAt(schema: Shape, root: unknown, path: ValuePath): Shape[] {
  function open(shape: Shape | undefined, value: unknown, choosing?: string | number): Shape[] {
    if (typeof shape !== "object") return [];
    const union = shape.anyOf ?? shape.oneOf ?? [];
    const holds = shape.if !== undefined && validateSchema(shape.if as Shape, value ?? null).length === 0;
    const parts = [
      shape.$ref && resolveReference(schema, shape.$ref),
      ...(shape.allOf ?? []),
      ...union.filter((branch) => !contradicts(branch, value, choosing)),
      holds ? shape.then : shape.else,
    ];
    return [shape, ...parts.flatMap((part) => open(part as Shape | undefined, value, choosing))];
  }
  let shapes = open(schema, root, path[0]);
  path.forEach((key, depth) => {
    const value = valueAt(root, path.slice(0, depth + 1));
    shapes = shapes.flatMap((shape) => open(childOf(shape, key), value, path[depth + 1]));
  });
  return shapes;
}

function childOf(
  { prefixItems, items, properties = {}, additionalProperties }: Shape,
  key: string | number,
): Shape | undefined {
  if (typeof key === "number") return prefixItems?.[key] ?? items;
  if (Object.hasOwn(properties, key)) return properties[key];
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

/** Whether a key that tells a union's branches apart has another branch's value. The key being typed does not count. */
function contradicts({ properties = {} }: Shape, value: unknown, choosing: string | number | undefined): boolean {
  return Object.entries(properties).some(
    ([key, shape]) => key !== choosing && "const" in shape && (valueAt(value, [key]) ?? shape.const) !== shape.const,
  );
}

export function choicesOf(shapes: readonly Shape[]): Choice[] {
  return shapes.flatMap((shape): Choice[] => {
    if ("const" in shape) return [{ value: shape.const }];
    if ([shape.type].flat()[0] === "boolean") return [{ value: true }, { value: false }];
    const descriptions = shape.enumDescriptions as string[] | undefined;
    const values = shape.enum ?? (shape.examples as unknown[] | undefined) ?? [];
    return values.map((value, index) => ({ value, description: descriptions?.[index] }));
  });
}

/** What a key is for, and its default, as Markdown. */
export function describeShapes(shapes: readonly Shape[]): string {
  const description = shapes.findLast((shape) => shape.description)?.description as string | undefined;
  const fallback = shapes.findLast((shape) => shape.default !== undefined)?.default;
  const note = fallback === undefined ? "" : `Default: \`${JSON.stringify(fallback)}\`.`;
  return [description, note].filter(Boolean).join("\n\n");
}
