import { closest, withGuess } from "../closest.js";
import { isNumber } from "../compare.js";
import type { Problem, ValuePath } from "../diagnostic.js";
import { compilePattern } from "../pattern/pattern.js";
import { messageOf } from "../unsuitable.js";
import { isRecord, type Value } from "../value.js";
import { DEPENDENCIES, NUMBERS, SCHEMA_LISTS, SCHEMA_RECORDS, SCHEMAS, TYPE_TESTS } from "./keywords.js";
import { resolveReference } from "./reference.js";

const OTHERS = ["$ref", "type", "const", "enum", "pattern", "required", "uniqueItems", "items"];
const KEYWORDS = [NUMBERS, SCHEMAS, SCHEMA_LISTS, SCHEMA_RECORDS, DEPENDENCIES, OTHERS].flat();

/** What is wrong with a JSON Schema itself. A keyword that would be ignored would let wrong answers pass. */
export function analyzeSchema(root: unknown): (Problem & { path: ValuePath })[] {
  const problems: (Problem & { path: ValuePath })[] = [];
  const seen = new Set<Value>();

  function require(
    holds: unknown,
    path: ValuePath,
    message = `The schema's \`${path.join(".")}\` is not valid.`,
  ): void {
    if (!holds) problems.push({ severity: "error", code: "invalid-schema", message, path });
  }

  function checkPattern(source: string, path: ValuePath): void {
    try {
      compilePattern(source);
    } catch (error) {
      require(false, path, `${messageOf(error)}.`);
    }
  }

  function visit(schema: Value, at: ValuePath): void {
    if (!isRecord(schema)) return require(typeof schema === "boolean", at, "A schema must be a record or a boolean.");
    if (seen.has(schema)) return;
    seen.add(schema);
    for (const [keyword, value] of Object.entries(schema)) {
      const path = [...at, keyword];
      const among = (names: readonly string[]): boolean => names.includes(keyword);
      if (among(NUMBERS)) require(isNumber(value) && (keyword !== "multipleOf" || value > 0), path);
      else if (among(SCHEMAS) || (keyword === "items" && !Array.isArray(value))) visit(value, path);
      else if (among([...SCHEMA_LISTS, "items"])) {
        if (Array.isArray(value)) value.forEach((child, index) => visit(child, [...path, index]));
        else require(false, path);
      } else if (among([...SCHEMA_RECORDS, ...DEPENDENCIES])) {
        require(isRecord(value), path);
        for (const [key, child] of Object.entries(isRecord(value) ? value : {})) {
          if (keyword === "patternProperties") checkPattern(key, [...path, key]);
          if (!among(DEPENDENCIES) || !Array.isArray(child)) visit(child, [...path, key]);
        }
      } else if (among(["enum", "required"])) require(Array.isArray(value), path);
      else if (keyword === "type")
        require([value]
          .flat()
          .every((name) =>
            TYPE_TESTS.has(name),
          ), path, `\`type\` must be one of ${[...TYPE_TESTS.keys()].join(", ")}.`);
      else if (among(["pattern", "$ref"]) && typeof value !== "string") require(false, path);
      else if (keyword === "pattern") checkPattern(value as string, path);
      else if (keyword === "$ref") {
        const target = resolveReference(root, value as string);
        require(target !== undefined, path, "`$ref` must point into this schema, as in #/$defs/name.");
        visit(target ?? true, path);
      } else if (/^unevaluated|^\$(dynamic|recursive)Ref/.test(keyword)) {
        require(false, path, `\`${keyword}\` is not supported.`);
      } else if (!among(OTHERS) && !/^(\$|x-|default|title|content)/.test(keyword)) {
        const guess = closest(keyword, KEYWORDS);
        if (guess || keyword === "format") {
          problems.push({
            severity: "warning",
            code: "ignored-keyword",
            ...withGuess(`\`${keyword}\` is not enforced`, guess),
            path,
          });
        }
      }
    }
  }

  visit(root as Value, []);
  return problems;
}
