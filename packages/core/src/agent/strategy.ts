import type { LlmChoice } from "@alidade/dsl/spec";

import type { Generation } from "../effects/scope.js";
import type { AssistantMessage, Message, ToolCall } from "../model/messages.js";
import type { ToolOutcome } from "./tools/toolbox.js";

export interface Turn {
  /** Counts from 0. */
  index: number;
  /** The turns that are left, this one included. */
  remaining: number;
  /** It is the last turn and `answer_on_last_turn` is on, so no tool will run. */
  mustAnswer: boolean;
  /** What the calls of the turn before gave. */
  outcomes: readonly ToolOutcome[];
  /** The conversation so far, before `present`. */
  messages: readonly Message[];
}

/** What a reply asks for. */
export type Step =
  | { answer: string }
  /** `message` takes the reply's place in the conversation. */
  | { calls: readonly ToolCall[]; message?: AssistantMessage }
  /** The reply is of no use yet; this tells the model why. */
  | { feedback: string };

/** All that sets one kind of agent apart from another. */
export interface Strategy {
  llm: LlmChoice;
  maxTurns: number;
  /** Ends with the question. Compaction keeps that and the system messages. */
  opening: readonly Message[];
  /** `native`, the default, sends tool schemas. With `prompted`, the prompt lists the tools and `read` finds the calls. */
  tools?: "native" | "prompted" | "none";
  /** Reads a reply that is whole, not empty and has no native tool call. By default it is the answer. */
  read?(reply: Generation, turn: Turn): Step;
  /** What it returns is added as a user message. */
  beforeTurn?(turn: Turn): string | undefined | Promise<string | undefined>;
  /** Turns the conversation into what is sent. Return the same object for the same message, as caches rely on it. */
  present?(turn: Turn): readonly Message[] | Promise<readonly Message[]>;
}
