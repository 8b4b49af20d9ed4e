import { setTimeout as sleep } from "node:timers/promises";

import { AlidadeError, type ErrorDetails } from "../errors.js";
import { type Message, type ModelReply, type ModelRequest, textOf } from "../model/messages.js";
import type { LlmDefinition, Model, ModelIdentity } from "../model/model.js";
import { findPosition, type Position, SCRIPTED_FORMAT } from "./script-position.js";
import type { ScriptedRule, ScriptedTurn } from "./script.js";
import { callsOf, replyTextOf } from "./scripted-content.js";

/** `turn` counts the replies so far. Returning text is short for `{ text }`. */
export type ScriptFunction = (
  request: ModelRequest,
  conversation: { question: string; turn: number; results: string[] },
) => ScriptedTurn | string | Promise<ScriptedTurn | string>;

export type Script = readonly ScriptedRule[] | ScriptFunction;

const FAILURES: Record<NonNullable<ScriptedTurn["error"]>, ErrorDetails> = {
  "rate-limited": { retryable: true },
  unavailable: { retryable: true },
  "bad-key": { fatal: true },
  "context-limit": { stop: "context-limit" },
  "bad-request": {},
};

const CHARACTERS_PER_TOKEN = 4;

export function scriptedIdentity(model = "scripted"): ModelIdentity {
  return { provider: "scripted", model, free: true, note: "The model's replies are scripted; no real model ran." };
}

/** An llm type for `definePlugin({ llms: [...] })` that replies from `script`. */
export function scriptedLlm(type: string, script: Script): LlmDefinition {
  return { type, identify: () => scriptedIdentity(type), create: () => scriptedModel(script) };
}

/** A model that replies from a script. It tells its place from the conversation, so any number of trials can share it. */
export function scriptedModel(script: Script): Model {
  // A retry sends the same message objects again.
  const failuresSoFar = new WeakMap<object, number>();

  function failIfScripted({ error, error_times = Infinity }: ScriptedTurn, request: ModelRequest): void {
    if (!error) return;
    const key = request.messages.at(-1) ?? request;
    const failures = failuresSoFar.get(key) ?? 0;
    if (failures >= error_times) return;
    failuresSoFar.set(key, failures + 1);
    throw new AlidadeError(error, `The scripted model failed as its script says: ${error}.`, FAILURES[error]);
  }

  return {
    async generate(request, { signal, onText }) {
      signal.throwIfAborted();
      const [turn, position] = await nextTurn(script, request);
      if (turn.delay) await sleep(turn.delay * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
      failIfScripted(turn, request);
      const reply = await replyFor(turn, position, request);
      if (reply.message.text) onText?.(reply.message.text);
      return reply;
    },
  };
}

async function nextTurn(script: Script, request: ModelRequest): Promise<[ScriptedTurn, Position]> {
  const { messages } = request;
  if (typeof script !== "function") {
    const position = findPosition(script, messages);
    const turns = script[position.rule]?.turns ?? [];
    return [turns[position.turn] ?? turns.at(-1) ?? {}, position];
  }
  const position = {
    rule: 0,
    turn: messages.filter(({ role }) => role === "assistant").length,
    question: messages.flatMap((message) => (message.role === "user" ? [message.text] : []))[0] ?? "",
    results: messages.flatMap((message) => (message.role === "tool" ? [textOf(message.content)] : [])),
  };
  const turn = await script(request, position);
  return [typeof turn === "string" ? { text: turn } : turn, position];
}

async function replyFor(turn: ScriptedTurn, position: Position, request: ModelRequest): Promise<ModelReply> {
  const message: Message = {
    role: "assistant",
    text: await replyTextOf(turn, position),
    toolCalls: await callsOf(turn, position, request),
    ...(turn.reasoning !== undefined && { reasoning: turn.reasoning }),
    raw: { format: SCRIPTED_FORMAT, value: { rule: position.rule, turn: position.turn } },
  };
  const usage = { input: tokensIn(request.messages), cachedInput: 0, output: tokensIn([message]), reasoning: 0 };
  return { message, finish: turn.finish ?? "stop", usage: { ...usage, ...turn.usage } };
}

function tokensIn(messages: readonly Message[]): number {
  let characters = 0;
  for (const message of messages) {
    characters += (message.role === "tool" ? textOf(message.content) : message.text).length;
    if (message.role === "assistant" && message.toolCalls.length > 0) {
      characters += JSON.stringify(message.toolCalls).length;
    }
  }
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}
