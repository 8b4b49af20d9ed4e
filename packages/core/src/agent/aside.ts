import type { LlmChoice } from "@alidade/dsl/spec";

import type { GenerateInput, Generation, Scope } from "../effects/scope.js";
import { isAlidadeError } from "../errors.js";
import { estimateTokens, splitByTokens } from "./text-size.js";

const DEFAULT_CONTEXT_WINDOW = 128_000;
const PIECES_AT_ONCE = 4;

export function contextWindowOf(scope: Scope, llm: LlmChoice): number {
  return scope.identify(llm).contextWindow ?? DEFAULT_CONTEXT_WINDOW;
}

export function isOverflow(error: unknown): boolean {
  return isAlidadeError(error) && error.stop === "context-limit";
}

export function generateAside(scope: Scope, name: string, llm: LlmChoice, input: GenerateInput): Promise<Generation> {
  return scope.span({ kind: "aside", name }, (aside) => aside.generate(llm, input));
}

/** Like `Promise.all`, but nothing is still running, and writing to the journal, when it rejects. */
export async function allFinished<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

export interface Digest {
  name: string;
  llm: LlmChoice;
  /** The model's context window. */
  window: number;
  /** What to do with the text. */
  system: string;
  /** Comes before each piece of the text. */
  preface: string;
  text: string;
}

/** Has a model boil a text down, in pieces that fit its window. Empty when it fails to, so the caller keeps the text. */
export async function digest(scope: Scope, { name, llm, window, system, preface, text }: Digest): Promise<string> {
  const pieces = splitByTokens(text, Math.max(window / 4, window / 2 - estimateTokens(preface)));
  const ask = (piece: string, index: number): Promise<Generation> => {
    const isWhole = pieces.length === 1;
    const prompt = `${preface}${isWhole ? "" : ` (part ${index + 1} of ${pieces.length})`}:\n${piece}`;
    return generateAside(scope, isWhole ? name : `${name}-part-${index + 1}`, llm, { system, prompt });
  };
  const replies: Generation[] = [];
  try {
    for (let first = 0; first < pieces.length; first += PIECES_AT_ONCE) {
      const batch = pieces.slice(first, first + PIECES_AT_ONCE);
      replies.push(...(await allFinished(batch.map((piece, index) => ask(piece, first + index)))));
    }
  } catch (error) {
    if (isOverflow(error)) return "";
    throw error;
  }
  const isComplete = replies.every((reply) => reply.finish === "stop" && reply.text.trim());
  return isComplete ? replies.map((reply) => reply.text.trim()).join("\n\n") : "";
}
