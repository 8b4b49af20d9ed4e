import type { LlmChoice } from "@alidade/dsl/spec";

import { AlidadeError } from "../errors.js";
import { hashOf } from "../hash.js";
import type { EventOf } from "../journal/events.js";
import { phaseOf } from "../journal/tally.js";
import { type Message, type ModelReply, type ModelRequest, totalTokens } from "../model/messages.js";
import type { ModelCall } from "./model-layers.js";
import type { ModelHandle } from "./models.js";
import type { GenerateInput, Generation } from "./scope.js";
import type { Site } from "./trial-effects.js";

interface Priced {
  reply: ModelReply;
  cost: number | null;
}

const settingsHashes = new WeakMap<ModelHandle, string>();

/** `program` declares the llm. */
export async function generate(
  site: Site,
  llm: LlmChoice,
  input: GenerateInput,
  program = site.trial.setting.program,
): Promise<Generation> {
  const { trial, path } = site;
  if (phaseOf(path) === "agent") refuseOverTokenLimit(trial, { needs: 1 });
  const model = trial.run.models.get(program, llm);
  const { toolChoice, responseSchema } = input;
  const request: ModelRequest = { messages: messagesOf(input), tools: input.tools, toolChoice, responseSchema };
  const { hash, after, added } = trial.conversations.describe(request.messages);
  const tools = input.tools?.length ? trial.run.toolsets.hashOf(input.tools, trial.keys) : undefined;
  const settings = settingsHashes.get(model) ?? trial.keys.of([model.definition.type, model.settings]);
  settingsHashes.set(model, settings);
  const key = hashOf([settings, hash, tools, toolChoice, responseSchema && trial.keys.of(responseSchema)].join());
  const call = trial.nextCall++;

  const outcome = await trial.perform<Priced>(site, {
    key,
    asked: { type: "model", model: model.identity.model, messages: request.messages, tools: input.tools ?? [] },
    recall: ({ reply, cost }: EventOf<"model"> & Priced) => ({ reply, cost }),
    live: () => callLive(site, model, request, input.stream === true && trial.run.stream),
  });
  const { ms, replayed, error, value } = outcome;
  trial.write(path, {
    type: "model",
    call,
    llm: model.name,
    provider: model.identity.provider,
    model: model.identity.model,
    request: { after, messages: added, tools, toolChoice, responseSchema },
    reply: value?.reply,
    cost: value ? value.cost : 0,
    key,
    ms,
    replayed,
    error,
  });
  if (outcome.error) throw outcome.thrown;
  const { reply } = outcome.value;
  trial.conversations.remember(call, request.messages, hash, reply.message);
  return { ...reply, text: reply.message.text };
}

export function messagesOf(input: GenerateInput): Message[] {
  if ("messages" in input) return [...input.messages];
  const question: Message = { role: "user", text: input.prompt };
  return input.system ? [{ role: "system", text: input.system }, question] : [question];
}

/** Throws unless the trial has `needs` tokens left. */
export function refuseOverTokenLimit(trial: Site["trial"], { needs }: { needs: number }): void {
  const limit = trial.setting.tokenLimit;
  if (limit === undefined || totalTokens(trial.tally.usage) + needs <= limit) return;
  throw new AlidadeError("token-limit", `The trial used up its ${limit} tokens.`, { stop: "token-limit" });
}

async function callLive(site: Site, model: ModelHandle, request: ModelRequest, isWatched: boolean): Promise<Priced> {
  const { trial, signal, path } = site;
  const { modelLayers, budget, redactor, journal, clock } = trial.run;
  const { id, rank } = trial.setting;
  const call: ModelCall = { model, request, budget, signal, rank, waiting: trial.waiting, pause: trial.pauseAt(site) };

  const callProvider = async (): Promise<ModelReply> => {
    const client = await model.client();
    if (!isWatched) return client.generate(request, { signal });
    const stream = redactor.stream((text) => journal.show({ type: "text", at: clock.now(), trial: id, path, text }));
    const reply = await client.generate(request, { signal, onText: stream.write });
    stream.end();
    return reply;
  };
  const from = (index: number): Promise<ModelReply> =>
    modelLayers[index]?.(call, () => from(index + 1)) ?? callProvider();

  const reply = await from(0);
  return { reply, cost: (await model.price())?.(reply) ?? null };
}
