import { isNumber } from "./compare.js";
import { type Type, types } from "./type.js";
import type { Value, ValueRecord } from "./value.js";

/** One type, or a choice of several. */
export type Types = Type | readonly Type[];

const choices = (wanted: Types): readonly Type[] => ("kind" in wanted ? [wanted] : wanted);

export function kindOf(value: Value): Exclude<Type["kind"], "unknown"> {
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "boolean";
  if (isNumber(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "list" : "record";
}

/** A field's type, if the record lists it. */
export function fieldOf(type: Type, key: string): Type | undefined {
  return type.kind === "record" && Object.hasOwn(type.fields, key) ? type.fields[key] : undefined;
}

export const itemOf = (type: Type): Type => (type.kind === "list" ? type.item : types.unknown);

/** False only when the shapes disagree: `unknown` fits everything, and that `type` may be null is not held against it. */
export function fits(type: Type, wanted: Types): boolean {
  return choices(wanted).some((choice) => {
    if (type.kind === "unknown" || choice.kind === "unknown" || (type.kind === "null" && choice.nullable)) return true;
    if (type.kind === "list" && choice.kind === "list") return fits(type.item, choice.item);
    if (type.kind !== "record" || choice.kind !== "record") return type.kind === choice.kind;
    return Object.entries(choice.fields).every(([key, field]) =>
      fits(fieldOf(type, key) ?? (type.open ? types.unknown : types.null), field),
    );
  });
}

/** Whether `type` allows a null where `wanted` does not, at the top or among a list's items. */
export function risksNull(type: Type, wanted: Types): boolean {
  if (type.nullable && !fits(types.null, wanted)) return true;
  const lists = choices(wanted).filter((choice) => choice.kind === "list");
  return type.kind === "list" && lists.length > 0 && risksNull(type.item, lists.map(itemOf));
}

export function hasType(value: Value, wanted: Types): boolean {
  if (!("kind" in wanted)) return wanted.some((choice) => hasType(value, choice));
  if (wanted.kind === "unknown" || (value === null && wanted.nullable)) return true;
  if (kindOf(value) !== wanted.kind) return false;
  if (wanted.kind === "list") {
    return wanted.item.kind === "unknown" || (value as Value[]).every((item) => hasType(item, wanted.item));
  }
  if (wanted.kind !== "record") return true;
  const record = value as ValueRecord;
  return Object.entries(wanted.fields).every(([key, field]) =>
    hasType(Object.hasOwn(record, key) ? record[key]! : null, field),
  );
}

/** The narrowest type that covers both. */
export function joinTypes(a: Type, b: Type): Type {
  if (a.kind === "null") return b.kind === "null" ? a : { ...b, nullable: true };
  if (b.kind === "null") return joinTypes(b, a);
  if (a.kind !== b.kind) return types.unknown;
  const marks = {
    ...((a.suggested || b.suggested) && { suggested: true }),
    ...((a.nullable || b.nullable) && { nullable: true }),
  };
  if (a.kind === "list") return { ...a, ...marks, item: joinTypes(a.item, itemOf(b)) };
  if (a.kind !== "record" || b.kind !== "record") return { kind: a.kind, ...marks } as Type;
  const fields = Object.keys({ ...a.fields, ...b.fields }).map((key): [string, Type] => {
    const [left, right] = [a, b].map((side) => fieldOf(side, key) ?? (side.open ? types.unknown : types.null));
    return [key, joinTypes(left!, right!)];
  });
  return { ...a, ...marks, fields: Object.fromEntries(fields), open: a.open || b.open };
}

/** The narrowest type that all of these fit. */
export function commonType(all: readonly Type[]): Type {
  return all.length === 0 ? types.unknown : all.reduce(joinTypes);
}

/** Such as `list of { name: text, age: number? }`. Deep and wide records are cut short. */
export function formatType(type: Types): string {
  function format(part: Type, depth: number): string {
    const mark = part.nullable && part.kind !== "unknown" ? "?" : "";
    if (part.kind === "list" && part.item.kind !== "unknown") return `list${mark} of ${format(part.item, depth)}`;
    const fields = part.kind === "record" && depth < 3 ? Object.entries(part.fields) : [];
    const shown = fields.slice(0, 8).map(([key, field]) => `${key}: ${format(field, depth + 1)}`);
    return (shown.length ? `{ ${shown.join(", ")}${fields.length > 8 ? ", …" : ""} }` : part.kind) + mark;
  }
  return choices(type)
    .map((choice) => format(choice, 0))
    .join(" or ");
}
