import { isRecord } from "@alidade/dsl";

import type { ToolSchema } from "../../model/messages.js";

/** The usual BM25 constants. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** The tools that best match the query, best first. */
export type ToolIndex = (query: string, limit: number) => ToolSchema[];

/** Splits camelCase and snake_case and drops plural endings. Each Han character counts as a word. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").replace(/\p{sc=Han}/gu, " $& ");
  const words = spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map((word) => word.replace(/(?<=..)ies$/, "y").replace(/(?<=..)(?:es|e|(?<!s)s)$/, ""));
}

export function createToolIndex(tools: readonly ToolSchema[]): ToolIndex {
  const documents = tools.map((tool) => {
    const { properties } = tool.inputSchema;
    const parameters = isRecord(properties) ? Object.keys(properties) : [];
    // The name says most about a tool, so it counts twice.
    return { tool, words: wordsOf([tool.name, tool.name, tool.description, ...parameters].join(" ")) };
  });
  const meanLength = documents.reduce((total, { words }) => total + words.length, 0) / documents.length;
  const weights = new Map<string, Map<ToolSchema, number>>();
  for (const { tool, words } of documents) {
    const share = 1 / (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * words.length) / meanLength);
    for (const word of words) {
      const holders = weights.get(word) ?? new Map<ToolSchema, number>();
      weights.set(word, holders.set(tool, (holders.get(tool) ?? 0) + share));
    }
  }

  return (query, limit) => {
    const scores = new Map<ToolSchema, number>();
    for (const word of new Set(wordsOf(query))) {
      const holders = weights.get(word) ?? new Map<ToolSchema, number>();
      const rarity = Math.log(1 + (tools.length - holders.size + 0.5) / (holders.size + 0.5));
      for (const [tool, weight] of holders)
        scores.set(tool, (scores.get(tool) ?? 0) + (rarity * weight) / (weight + SATURATION));
    }
    const ranked = [...scores].sort(([, first], [, second]) => second - first);
    return ranked.slice(0, limit).map(([tool]) => tool);
  };
}
