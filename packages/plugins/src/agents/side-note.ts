import {
  isAlidadeError,
  parseReplyJson,
  withoutThinking,
  type AgentContext,
  type AssistantMessage,
  type GenerateInput,
} from "@alidade/core";
import { isRecord, textOfValue } from "@alidade/dsl";

import type { CommonConfig } from "./common.js";

/** Asks the agent's model for a JSON object on the side, and gives its `fields` as text, or else the reply as it is. */
export async function askForNote(
  { aside, config, notice }: AgentContext<CommonConfig>,
  name: string,
  request: GenerateInput,
  fields: readonly string[],
): Promise<{ note: string; message?: AssistantMessage }> {
  try {
    const { text, message } = await aside(name, config.llm, request);
    const reply = parseReplyJson(text);
    const values = isRecord(reply) ? fields.flatMap((field) => reply[field] ?? []) : [];
    const texts = values.map(textOfValue);
    return { note: texts.join(" ") || withoutThinking(text).trim(), message };
  } catch (error) {
    if (!isAlidadeError(error) || error.stop !== "context-limit") throw error;
    // The turn that follows compacts the conversation, and can do without the note.
    notice("note-skipped", `The side call ${name} did not fit in the context window.`);
    return { note: "" };
  }
}
