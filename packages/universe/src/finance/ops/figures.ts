import { z } from "@alidade/core";
import { preview, type Value } from "@alidade/dsl";

import { numberAt, textAt, wrong } from "../../shared/answers.js";

export const ticker = z.string().trim().min(1);
export const tickers = z.array(ticker).min(1);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const toCents = (value: number): number => Number(value.toFixed(2));

/** Fails the check unless the number under `key` is within `tolerance` of `expected`. */
export function expectNear(answer: Value, key: string, expected: number, tolerance: number): void {
  const stated = numberAt(answer, key);
  if (Math.abs(stated - expected) <= tolerance) return;
  const [figure, margin] = [expected.toPrecision(14), tolerance.toPrecision(3)].map(Number);
  wrong(`\`${key}\` should be ${figure}, to within ${margin}, but is ${stated}.`);
}

/** Fails the check unless the text under `key` is one of `accepted`, in any letter case. */
export function expectText(answer: Value, key: string, ...accepted: string[]): void {
  const stated = textAt(answer, key);
  if (!accepted.some((text) => text.toLowerCase() === stated.trim().toLowerCase()))
    wrong(`\`${key}\` should be ${accepted.join(" or ")}, but is ${preview(stated)}.`);
}

/** The tickers whose score is highest. */
export function leaders(symbols: readonly string[], scores: readonly number[]): string[] {
  const best = Math.max(...scores);
  return symbols.filter((_, index) => scores[index] === best);
}
