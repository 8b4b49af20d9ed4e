import { type Attributes, SpanKind } from "@opentelemetry/api";

import type { EventOf, JournalEvent } from "../journal/events.js";
import type { TrialResult } from "../journal/results.js";

// The GenAI semantic conventions are not stable, so all of their names are in this file.

export interface SpanShape {
  name: string;
  kind: SpanKind;
  attributes: Attributes;
}

export type EffectEvent = Extract<JournalEvent, { key: string }>;

const PROVIDER_NAMES = new Map([
  ["google", "gcp.gemini"],
  ["azure", "azure.ai.openai"],
  ["mistral", "mistral_ai"],
  ["xai", "x_ai"],
  ["x-ai", "x_ai"],
]);

function operation(name: string, subject: string, attributes: Attributes, kind = SpanKind.INTERNAL): SpanShape {
  return { name: `${name} ${subject}`, kind, attributes: { "gen_ai.operation.name": name, ...attributes } };
}

export function trialShape({ identity }: EventOf<"trial.start">, runId: string): SpanShape {
  return {
    name: `trial ${identity.task}`,
    kind: SpanKind.INTERNAL,
    attributes: {
      "alidade.run.id": runId,
      "alidade.trial.id": identity.id,
      "alidade.benchmark": identity.benchmark,
      "alidade.agent": identity.agent,
      "alidade.task": identity.task,
      "alidade.category": identity.category,
      "alidade.attempt": identity.attempt,
    },
  };
}

export function resultAttributes({ status, stop, cost }: TrialResult): Attributes {
  return { "alidade.status": status, "alidade.stop": stop, "alidade.cost": cost ?? undefined };
}

export function spanShape({ kind, name }: EventOf<"span.start">): SpanShape {
  if (kind === "agent") return operation("invoke_agent", name, { "gen_ai.agent.name": name });
  if (kind === "workflow") return operation("invoke_workflow", name, { "gen_ai.workflow.name": name });
  return { name: kind === name ? name : `${kind} ${name}`, kind: SpanKind.INTERNAL, attributes: {} };
}

/** The conventions count cached tokens within the input, and reasoning within the output. */
function chatShape({ provider, model, reply, cost }: EventOf<"model">): SpanShape {
  const outcome = reply && {
    "gen_ai.response.finish_reasons": [reply.message.toolCalls.length > 0 ? "tool_calls" : reply.finish],
    "gen_ai.usage.input_tokens": reply.usage.input + reply.usage.cachedInput,
    "gen_ai.usage.cache_read.input_tokens": reply.usage.cachedInput,
    "gen_ai.usage.cache_creation.input_tokens": reply.cacheWrite,
    "gen_ai.usage.output_tokens": reply.usage.output + reply.usage.reasoning,
    "gen_ai.usage.reasoning.output_tokens": reply.usage.reasoning,
    "alidade.cost": cost ?? undefined,
  };
  const asked = { "gen_ai.provider.name": PROVIDER_NAMES.get(provider) ?? provider, "gen_ai.request.model": model };
  return operation("chat", model, { ...asked, ...outcome }, SpanKind.CLIENT);
}

export function effectShape(event: EffectEvent): SpanShape {
  switch (event.type) {
    case "model":
      return chatShape(event);
    case "tool":
      return operation("execute_tool", event.tool, { "gen_ai.tool.name": event.tool, "alidade.server": event.server });
    case "tools.list":
      return { name: "tools/list", kind: SpanKind.CLIENT, attributes: { "alidade.server": event.server } };
    case "lookup":
      return { name: `lookup ${event.name}`, kind: SpanKind.INTERNAL, attributes: {} };
  }
}
