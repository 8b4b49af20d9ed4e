import type { Message, ModelReply, ModelRequest, ToolSchema } from "../../model/messages.js";
import type { LlmDefinition, Model } from "../../model/model.js";
import type { TestBed } from "../test-run.js";
import { configOf, demand, demandEqual, frozen, type Rules } from "./contract.js";

/** These tests send requests, so let `config` name a fake of the provider. */
export interface LlmSample extends Pick<TestBed, "env" | "cwd"> {
  config?: Record<string, unknown>;
}

const QUESTION: Message = { role: "user", text: "What time is it?" };
const TOOLS: ToolSchema[] = [
  { name: "clock__now", description: "Gives the time.", inputSchema: { type: "object", properties: {} } },
];

export function llmRules(llm: LlmDefinition, { config, env = {}, cwd = process.cwd() }: LlmSample): Rules {
  const create = async (): Promise<Model> => llm.create(configOf(llm, config), { env, fetch, directory: cwd });
  const ask = (model: Model, request: ModelRequest, signal = new AbortController().signal): Promise<ModelReply> =>
    model.generate(frozen(request), { signal });
  return {
    async "gives a well-formed reply, and leaves the request as it is"() {
      demandWellFormed(await ask(await create(), { messages: [QUESTION] }));
    },
    async "takes its own reply back after it has been stored as JSON"() {
      const model = await create();
      const reply = await ask(model, { messages: [QUESTION], tools: TOOLS });
      demandWellFormed(reply);
      const stored = JSON.parse(JSON.stringify(reply.message)) as ModelReply["message"];
      const results = stored.toolCalls.map(({ id, name }): Message => ({
        role: "tool",
        callId: id,
        name,
        content: [{ type: "text", text: "Noon." }],
        isError: false,
      }));
      const next = results.length > 0 ? results : [QUESTION];
      demandWellFormed(await ask(model, { messages: [QUESTION, stored, ...next], tools: TOOLS }));
    },
    async "streams the text of its reply, or nothing"() {
      let streamed = "";
      const options = { signal: new AbortController().signal, onText: (text: string) => void (streamed += text) };
      const { message } = await (await create()).generate({ messages: [QUESTION] }, options);
      if (streamed) demandEqual(streamed, message.text, "The streamed text");
    },
    async "rejects a call that is cancelled"() {
      const [outcome] = await Promise.allSettled([ask(await create(), { messages: [QUESTION] }, AbortSignal.abort())]);
      demand(outcome.status === "rejected", "It replied although its signal was aborted.");
    },
  };
}

function demandWellFormed({ message, finish, usage }: ModelReply): void {
  demand(
    message?.role === "assistant" && typeof message.text === "string" && Array.isArray(message.toolCalls),
    "`message` must have the role `assistant`, `text` and `toolCalls`.",
  );
  const ids = message.toolCalls.map(({ id }) => id);
  demand(ids.every(Boolean) && new Set(ids).size === ids.length, "Each tool call needs an id of its own.");
  demand(["stop", "length", "refusal", "pause", "malformed-call"].includes(finish), `Unknown \`finish\`: ${finish}.`);
  for (const bucket of ["input", "cachedInput", "output", "reasoning"] as const) {
    demand(Number.isInteger(usage?.[bucket]) && usage[bucket] >= 0, `\`usage.${bucket}\` must be a count of tokens.`);
  }
}
