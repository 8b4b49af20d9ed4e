import { identity, isNumber } from "../compare.js";
import { preview } from "../json.js";
import { compilePattern, type Pattern } from "../pattern/pattern.js";
import { messageOf } from "../unsuitable.js";
import { isRecord, type JsonSchema, type Value, type ValueRecord } from "../value.js";
import { DEPENDENCIES, type Keywords, type Subschema, TYPE_TESTS } from "./keywords.js";
import { resolveReference } from "./reference.js";

/** Branches that refer to each other can take exponential time. */
const MAX_VISITS = 2_000_000;
const MAX_MESSAGES = 20;

/** JSON Schema keeps `true` apart from 1. */
const strictIdentity = (value: Value): string => identity(value, false);

function isMultiple(value: number | bigint, of: number | bigint): boolean {
  if (TYPE_TESTS.get("integer")!(value) && TYPE_TESTS.get("integer")!(of)) return BigInt(value) % BigInt(of) === 0n;
  // 0.3 is a multiple of 0.1, though their doubles disagree.
  return Number.isInteger(Number((Number(value) / Number(of)).toPrecision(15)));
}

/** How `value` breaks a JSON Schema (drafts 7 to 2020-12); empty when it is valid. It never throws. */
export function validateSchema(root: JsonSchema | boolean, document: unknown): string[] {
  const patterns = new Map<string, Pattern>();
  let visits = 0;

  function matches(source: string, text: string): boolean {
    if (!patterns.has(source)) patterns.set(source, compilePattern(source));
    return patterns.get(source)!.test(text);
  }

  function passes(schema: Subschema, value: Value): boolean {
    return visit(schema, value, "", []).length === 0;
  }

  function visit(schema: Subschema | undefined, value: Value, path: string, messages: string[]): string[] {
    if (++visits > MAX_VISITS) throw new RangeError("It takes too many steps");
    if (messages.length >= MAX_MESSAGES) return messages;
    // A branch that is only being tried has no path, and its messages are never read.
    const fail = (rule: string): unknown => messages.push(`${path} ${rule}, but is ${path && preview(value)}.`);
    const also = (other: Subschema | undefined): unknown => visit(other, value, path, messages);
    const within = (child: Subschema | undefined, item: Value, key: string): unknown =>
      visit(child, item, path && path + key, messages);
    function between(size: number | bigint, unit: string, min = -Infinity, max = Infinity): void {
      const verb = unit ? "have" : "be";
      if (size < min) fail(`must ${verb} at least ${min}${unit}`);
      if (size > max) fail(`must ${verb} at most ${max}${unit}`);
    }

    function checkList(rules: Keywords, items: Value[]): void {
      const { contains } = rules;
      const [leading = [], others] = Array.isArray(rules.items)
        ? [rules.items, rules.additionalItems]
        : [rules.prefixItems, rules.items];
      between(items.length, " items", rules.minItems, rules.maxItems);
      items.forEach((item, index) => within(leading[index] ?? others, item, `[${index}]`));
      if (rules.uniqueItems && new Set(items.map(strictIdentity)).size < items.length) fail("must not repeat an item");
      if (contains === undefined) return;
      const count = items.filter((item) => passes(contains, item)).length;
      between(count, " items that match `contains`", rules.minContains ?? 1, rules.maxContains);
    }

    function checkRecord(rules: Keywords, record: ValueRecord): void {
      const { properties = {}, patternProperties = {} } = rules;
      between(Object.keys(record).length, " keys", rules.minProperties, rules.maxProperties);
      for (const key of rules.required ?? [])
        if (!Object.hasOwn(record, key)) messages.push(`${path}.${key} is required.`);
      for (const [key, field] of Object.entries(record)) {
        const applying = Object.entries(patternProperties).flatMap(([source, child]) =>
          matches(source, key) ? [child] : [],
        );
        if (Object.hasOwn(properties, key)) applying.push(properties[key]!);
        for (const child of applying.length ? applying : [rules.additionalProperties]) within(child, field, `.${key}`);
        within(rules.propertyNames, key, "'s key");
      }
      for (const [key, needed] of DEPENDENCIES.flatMap((keyword) => Object.entries(rules[keyword] ?? {}))) {
        if (Object.hasOwn(record, key)) also(Array.isArray(needed) ? { required: needed } : needed);
      }
    }

    if (schema === false) messages.push(`${path} is not allowed.`);
    if (typeof schema !== "object") return messages;
    const { $ref, type, pattern, anyOf, oneOf, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
    if ($ref !== undefined) also((resolveReference(root, $ref) as Subschema | undefined) ?? false);
    const names = type && [type].flat();
    if (names && !names.some((name) => TYPE_TESTS.get(name)?.(value))) fail(`must be of type ${names.join(" or ")}`);
    for (const allowed of [schema.enum, "const" in schema && [schema.const!]]) {
      if (allowed && !allowed.map(strictIdentity).includes(strictIdentity(value)))
        fail(`must be one of ${preview(allowed)}`);
    }
    if (isNumber(value)) {
      between(value, "", schema.minimum, schema.maximum);
      if (isNumber(exclusiveMinimum) && value <= exclusiveMinimum) fail(`must be above ${exclusiveMinimum}`);
      if (isNumber(exclusiveMaximum) && value >= exclusiveMaximum) fail(`must be below ${exclusiveMaximum}`);
      if (multipleOf && !isMultiple(value, multipleOf)) fail(`must be a multiple of ${multipleOf}`);
    } else if (typeof value === "string") {
      between(value.replace(/[\u{10000}-\u{10ffff}]/gu, " ").length, " characters", schema.minLength, schema.maxLength);
      if (pattern !== undefined && !matches(pattern, value)) fail(`must match ${pattern}`);
    } else if (Array.isArray(value)) checkList(schema, value);
    else if (isRecord(value)) checkRecord(schema, value);
    schema.allOf?.forEach(also);
    if (anyOf && !anyOf.some((branch) => passes(branch, value))) fail("must match a branch of `anyOf`");
    if (oneOf && oneOf.filter((branch) => passes(branch, value)).length !== 1)
      fail("must match just one branch of `oneOf`");
    if (schema.not !== undefined && passes(schema.not, value)) fail("must not match `not`");
    if (schema.if !== undefined) also(passes(schema.if, value) ? schema.then : schema.else);
    return messages;
  }

  try {
    return visit(root, document as Value, "$", []).slice(0, MAX_MESSAGES);
  } catch (error) {
    return [`The schema cannot be applied: ${messageOf(error)}`];
  }
}
