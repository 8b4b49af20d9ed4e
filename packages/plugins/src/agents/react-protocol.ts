import {
  answerOf,
  formatKeysOf,
  parseReplyJson,
  textOf,
  type AgentInput,
  type Message,
  type Step,
  type Toolbox,
  type ToolCall,
  type ToolMessage,
} from "@alidade/core";
import { isRecord, stringifyJson, textOfValue, type Value, type ValueRecord } from "@alidade/dsl";

import { writtenCall } from "./written-call.js";

const ACTION = `{"thought": "your reasoning", "action": {"reason": "why this tool", "server": "its server", "tool": "its name", "arguments": {"name": "value"}}}`;
const ANSWER = `{"thought": "your reasoning", "answer": "your final answer, in the form that the question asks for"}`;

/** How to reply. An output format with a `thought` of its own is never unwrapped, so it cannot go in an envelope. */
export function replyRules(input: AgentInput): string {
  const answer = formatKeysOf(input).includes("thought") ? "the JSON that the question asks for" : ANSWER;
  return `Each reply must be one JSON object and nothing else.
To call a tool, reply as follows, then wait for its result:
${ACTION}
To finish, reply with:
${answer}`;
}

function callOf(action: Value, id: string, toolbox: Toolbox): ToolCall | undefined {
  if (!isRecord(action) || typeof action.tool !== "string") return undefined;
  const name = toolbox.nameOf(typeof action.server === "string" ? action.server : "", action.tool);
  return writtenCall(id, name, action.arguments ?? {});
}

/** Reads `{thought, action}`, `{thought, answer}` or `{thought, result}`, or the requested object by itself. */
export function readReact(text: string, turn: number, input: AgentInput, toolbox: Toolbox): Step {
  const wanted = formatKeysOf(input);
  const isWanted = (value: ValueRecord): boolean =>
    wanted.length > 0 && wanted.every((key) => Object.hasOwn(value, key));
  const isReply = (value: Value): boolean =>
    isRecord(value) && (isWanted(value) || ["thought", "action", "answer"].some((key) => Object.hasOwn(value, key)));
  const reply = parseReplyJson(text, isReply);
  const misread = { feedback: `That reply could not be used. ${replyRules(input)}` };
  if (!isRecord(reply)) return misread;

  const call = callOf(reply.action ?? null, `step_${turn + 1}`, toolbox);
  // Models fill the field that they do not mean with null or "".
  const hasAnswer = Object.hasOwn(reply, "answer") && !(call && (reply.answer === null || reply.answer === ""));
  if (call && !hasAnswer) return { calls: [call] };
  if (hasAnswer || isWanted(reply)) return { answer: answerOf(stringifyJson(reply), input) };
  return Object.hasOwn(reply, "result") ? { feedback: "Noted. Call a tool, or give your final answer." } : misread;
}

type Observation = { role: "user"; text: string };

const observations = new WeakMap<ToolMessage, Observation>();

function observationOf(message: ToolMessage): Observation {
  let observation = observations.get(message);
  if (!observation) {
    observation = { role: "user", text: `${message.isError ? "Error" : "Result"}: ${textOf(message.content)}` };
    observations.set(message, observation);
  }
  return observation;
}

/** The provider knows of no tool calls, so results reach it as user messages. */
export function asPlainChat(messages: readonly Message[]): Message[] {
  return messages.map((message) => (message.role === "tool" ? observationOf(message) : message));
}

/** A model copies the form of its earlier replies, so a chat's plain answers are shown in the form that it must use. */
export function asEnvelope(message: Message): Message {
  if (message.role !== "assistant") return message;
  return { ...message, text: stringifyJson({ thought: "I can answer.", answer: message.text }), raw: undefined };
}

function labelled(reply: string): string {
  const parsed = parseReplyJson(reply);
  if (!isRecord(parsed)) return `Reply: ${reply}`;
  const lines = Object.entries(parsed).map(([key, value]) => {
    return `${key.charAt(0).toUpperCase()}${key.slice(1)}: ${textOfValue(value)}`;
  });
  return lines.join("\n");
}

/** The `HISTORY` variable: each step so far, labelled. */
export function historyOf(steps: readonly Message[]): string {
  const entries = steps.map((message) => {
    const { role, text } = message.role === "tool" ? observationOf(message) : message;
    return role === "assistant" ? labelled(text) : text;
  });
  return entries.join("\n\n");
}
