import { AlidadeError } from "../errors.js";
import { type Message, textOf } from "../model/messages.js";
import type { ScriptedRule } from "./script.js";

export const SCRIPTED_FORMAT = "scripted";

/** Each reply carries its place in the script as its `raw` value, so the model itself keeps no state. */
interface Place {
  rule: number;
  turn: number;
}

export interface Position extends Place {
  question: string;
  /** What came back since the question: tool results, or the observations that a text-only agent sends. */
  results: string[];
}

function placeOf(message: Message | undefined): Place | undefined {
  const raw = message?.role === "assistant" ? message.raw : undefined;
  return raw?.format === SCRIPTED_FORMAT ? (raw.value as Place) : undefined;
}

/** The user messages that stand between the reply before `end` and `end`, latest first. */
function questionsBefore(messages: readonly Message[], end: number): string[] {
  const earlier = messages.slice(0, end);
  return earlier
    .slice(earlier.findLastIndex(({ role }) => role === "assistant") + 1)
    .flatMap((message) => (message.role === "user" ? [message.text] : []))
    .reverse();
}

const asks = (rule: ScriptedRule | undefined, question: string): boolean => question.includes(rule?.match ?? "");

export function findPosition(rules: readonly ScriptedRule[], messages: readonly Message[]): Position {
  const last = placeOf(messages.findLast(({ role }) => role === "assistant"));
  const current = last && rules[last.rule];
  if (last && current && (current.repeat || last.turn + 1 < current.turns.length)) {
    return positionAfter(last, current, messages);
  }
  const questions = questionsBefore(messages, messages.length);
  if (questions[0] === undefined) {
    throw new AlidadeError(
      "script-ended",
      `The scripted model was asked again after the last turn of ${last ? `rule ${last.rule + 1}` : "its script"}. Add a turn that answers.`,
    );
  }
  const system = messages.map((message) => (message.role === "system" ? message.text : "")).join("");
  for (const [index, rule] of rules.entries()) {
    const question = questions.find((text) => asks(rule, text));
    if (question !== undefined && system.includes(rule.system ?? "")) {
      return { rule: index, turn: 0, question, results: [] };
    }
  }
  throw new AlidadeError(
    "script-unmatched",
    `No rule of the scripted model matches ${JSON.stringify(questions[0].slice(0, 200))}. Add a rule, or choose a real model with --model.`,
  );
}

function positionAfter(last: Place, rule: ScriptedRule, messages: readonly Message[]): Position {
  const opening = messages.findLastIndex((message) => placeOf(message)?.turn === 0);
  // Compaction may have dropped the opening turn.
  const start = opening >= 0 ? opening : messages.findIndex(({ role }) => role === "assistant");
  const since = messages.slice(start);
  const results = since.flatMap((message) => (message.role === "tool" ? [textOf(message.content)] : []));
  return {
    rule: last.rule,
    turn: last.turn + 1,
    question: questionsBefore(messages, start).find((text) => asks(rule, text)) ?? "",
    results: results.length > 0 ? results : since.flatMap((message) => (message.role === "user" ? [message.text] : [])),
  };
}
