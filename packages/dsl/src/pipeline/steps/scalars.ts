import { parseJson, preview, textOfValue } from "../../json.js";
import type { Pattern } from "../../pattern/pattern.js";
import { types } from "../../type.js";
import { reject } from "../../unsuitable.js";
import type { Value } from "../../value.js";
import { optional, required, step } from "./definition.js";

const textToText = { input: types.text, output: types.text };
const numberToNumber = { input: types.number, output: types.number };

/** Commas count only as thousands separators, so "1,5" is refused and never read as 15. */
const NUMBER = /^(?:\+|([-−]))?((?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:e[+-]?\d+)?)$/i;

export function readNumber(text: string): number | bigint | undefined {
  const [, minus, digits] = (text.length < 1000 && NUMBER.exec(text.trim())) || [];
  if (!digits) return undefined;
  const number = parseJson((minus ? "-" : "") + `0${digits.replaceAll(",", "")}`.replace(/^0+(?=\d)/, "")) as
    number | bigint;
  return number === Infinity || number === -Infinity ? undefined : number;
}

/** Shifts the decimal text, because 1.005 * 100 is below 100.5. */
function shift(number: number, places: number): number {
  const [digits, exponent] = number.toExponential().split("e");
  return Number(`${digits}e${Number(exponent) + places}`);
}

function round(number: number | bigint, places = 0): Value {
  if (typeof number === "bigint" && places >= 0) return number;
  const scaled = shift(Math.abs(Number(number)), places);
  // Adding zero turns -0 into 0.
  return Number.isFinite(scaled) ? Math.sign(Number(number)) * shift(Math.round(scaled), -places) + 0 : number;
}

export const scalarSteps = [
  step({
    name: "trim",
    description: "Text without blanks at either end.",
    ...textToText,
    run: (text: string) => text.trim(),
  }),
  step({ name: "lower", description: "Text in lower case.", ...textToText, run: (text: string) => text.toLowerCase() }),
  step({ name: "upper", description: "Text in upper case.", ...textToText, run: (text: string) => text.toUpperCase() }),
  step({
    name: "split",
    description: 'Cuts text at each separator: into words without one, and into characters with `""`.',
    parameters: [optional("separator", "text")],
    input: types.text,
    output: types.list(types.text),
    run: (text: string, separator?: string) =>
      separator === undefined ? (text.match(/\S+/g) ?? []) : separator ? text.split(separator) : [...text],
  }),
  step({
    name: "join",
    description: "Joins a list of text with a separator.",
    parameters: [required("separator", "text")],
    input: types.list(types.text),
    output: types.text,
    run: (parts: string[], separator: string) => parts.join(separator),
  }),
  step({
    name: "replace",
    description: "Replaces each occurrence of some text.",
    parameters: [required("old", "text"), required("new", "text")],
    ...textToText,
    run: (text: string, old: string, replacement: string) => text.replaceAll(old, () => replacement),
  }),
  step({
    name: "match",
    description: "The first match of a regular expression: the given group, else group 1, else all of it.",
    parameters: [required("pattern", "pattern"), optional("group", "integer")],
    ...textToText,
    run(text: string, pattern: Pattern, group?: number) {
      const found = pattern.exec(text) ?? [];
      const part = group === undefined ? (found[1] ?? found[0]) : found[group];
      return part ?? reject(`Expected a match of ${pattern.source}, but got ${preview(text)}.`);
    },
  }),
  step({
    name: "text",
    description: "Text unchanged, and any other value as JSON.",
    output: types.text,
    run: textOfValue,
  }),
  step({
    name: "number",
    description: 'A number, or the number that text such as "1,234.5" spells.',
    input: [types.number, types.text],
    output: types.number,
    run: (value: number | string) =>
      typeof value === "string"
        ? (readNumber(value) ?? reject(`Expected a number, but got ${preview(value)}.`))
        : value,
  }),
  step({
    name: "round",
    description: "Rounds to a number of decimal places, none by default. Halves go away from zero.",
    parameters: [optional("places", "integer")],
    ...numberToNumber,
    run: round,
  }),
  step({
    name: "abs",
    description: "A number without its sign.",
    ...numberToNumber,
    run: (number: number | bigint) => (number < 0 ? -number : number),
  }),
];
