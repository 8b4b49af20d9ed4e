import { hash } from "node:crypto";

export const TOOL_TURNS = 4;

/** What the tool returns for a key. The model never computes it, so an answer is right only if every result came back. */
export function nextKey(key: string): string {
  return `key-${hash("sha256", key).slice(0, 12)}`;
}

export interface ChainTask {
  question: string;
  answer: string;
}

export function chainTasks(count: number, turns = TOOL_TURNS): ChainTask[] {
  return Array.from({ length: count }, (_, index) => {
    const start = nextKey(String(index));
    let answer = start;
    for (let turn = 0; turn < turns; turn++) answer = nextKey(answer);
    return {
      question: `Look up ${start}, then each result in turn, ${turns} times in all. Give the last result.`,
      answer,
    };
  });
}
