import { type JsonSchema, stringifyJson, textOfValue, validateSchema, type Value } from "@alidade/dsl";
import type { LlmChoice } from "@alidade/dsl/spec";

import { messagesOf } from "../effects/model-effect.js";
import type { AgentInput, AgentOutput, GenerateInput, Generation, Scope } from "../effects/scope.js";
import type { Message } from "../model/messages.js";
import { answerOf, parseReplyJson } from "./answers.js";
import { schemaDemand } from "./prompt.js";

const MOST_PROBLEMS = 10;

export interface Exchange {
  llm: LlmChoice;
  request: GenerateInput;
  reply: Generation;
}

/** The answer with its value, as bare JSON or plain text; or what is wrong with it. */
export function checkShape(text: string, ...schemas: JsonSchema[]): { text: string; value: Value } | string[] {
  const problemsOf = (value: Value): string[] => schemas.flatMap((schema) => validateSchema(schema, value));
  const fits = (value: Value): boolean => problemsOf(value).length === 0;
  const value = [parseReplyJson(text, fits), text].find((reading) => reading !== undefined && fits(reading));
  if (value !== undefined) return { text: textOfValue(value), value };
  const parsed = parseReplyJson(text);
  return [...new Set(problemsOf(parsed === undefined ? text : parsed))].slice(0, MOST_PROBLEMS);
}

export function repairPrompt(problems: readonly string[], ...schemas: JsonSchema[]): string {
  const complaint = ["Your answer does not have the required shape:", ...problems.map((problem) => `- ${problem}`)];
  return [...complaint, "Give the corrected answer.", ...new Set(schemas.map(schemaDemand))].join("\n");
}

/** Checks an answer against its declared shapes. One that does not fit gets a single further turn, without tools. */
export async function conform(
  output: AgentOutput,
  schemas: readonly JsonSchema[],
  { input, lastExchange }: { input: AgentInput; lastExchange?: Exchange },
  scope: Scope,
): Promise<AgentOutput> {
  let text = output.value === undefined ? output.text : stringifyJson(output.value);
  let checked = checkShape(text, ...schemas);
  if (Array.isArray(checked) && lastExchange) {
    const { llm, request, reply } = lastExchange;
    const said: Message =
      reply.message.toolCalls.length > 0 ? { role: "assistant", text, toolCalls: [] } : reply.message;
    const repaired = await scope.generate(llm, {
      messages: [...messagesOf(request), said, { role: "user", text: repairPrompt(checked, ...schemas) }],
      ...(request.tools && { tools: request.tools, toolChoice: "none" }),
    });
    text = answerOf(repaired.text, input);
    checked = repaired.finish === "stop" ? checkShape(text, ...schemas) : checked;
  }
  if (!Array.isArray(checked)) return checked;
  scope.notice("invalid-output", `The answer does not have its declared shape: ${checked.join("; ")}`);
  return { text, stop: "invalid-output" };
}
