import type { Site } from "../source/site.js";
import { admits, type Shape } from "./shape.js";

const NUMBER = /^[-+]?(\d[\d_]*(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** The boolean that YAML 1.1 reads in a word, if any. */
export function booleanOfWord(word: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(word)) return true;
  return /^(false|no|off)$/i.test(word) ? false : undefined;
}

/**
 * Reads a scalar as the kind that its place asks for: a variable's text or YAML 1.1's `no` and `1_000` as a boolean
 * or a number, and `8080` or `1.10` as the text that was written.
 */
export function coerce(value: unknown, alternatives: readonly Shape[], site: Site): unknown {
  const isAdmitted = (candidate: unknown): boolean => alternatives.some((shape) => admits(shape, candidate));
  if (typeof value === "object" || isAdmitted(value)) return value;
  return readingsOf(value, site).find((reading) => reading !== undefined && isAdmitted(reading)) ?? value;
}

function readingsOf(value: unknown, site: Site): unknown[] {
  if (typeof value !== "string") return [site.plainText];
  const text = value.trim();
  const isFromVariable = value !== site.value;
  return [
    NUMBER.test(text) ? Number(text.replaceAll("_", "")) : undefined,
    isFromVariable && /^[01]$/.test(text) ? text === "1" : booleanOfWord(text),
  ];
}
