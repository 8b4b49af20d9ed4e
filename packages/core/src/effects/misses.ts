import { setImmediate as nextTick } from "node:timers/promises";

import { AlidadeError } from "../errors.js";
import { canonicalJson } from "../hash.js";
import { conversationOf } from "../journal/conversation.js";
import { placeholdersIn } from "../journal/redactor.js";
import type { Message, ToolSchema } from "../model/messages.js";
import { excerpt } from "../text.js";
import { contentOf } from "./conversations.js";
import type { EffectEvent, Playback } from "./playback.js";

export type Asked =
  | { type: "model"; model: string; messages: readonly Message[]; tools: readonly ToolSchema[] }
  | { type: "tool"; server: string; tool: string; arguments: unknown }
  | { type: "tools.list"; server: string }
  | { type: "lookup"; name: string; request: unknown };

const CONTEXT = 70;

/** The error for a request that was never recorded, with where it first differs from the one that was. */
export async function missError(playback: Playback, path: string, asked: Asked): Promise<AlidadeError> {
  const { stop, advice } = playback.rules;
  // The other calls of the turn, which ended before the limit, take their results first.
  if (stop) await nextTick();
  if (stop && playback.isSpentAt(path)) return new AlidadeError(stop, "The recorded trial ended here.", { stop });
  const expected = playback.expected(asked.type, path);
  const difference = expected ? await differenceFrom(expected, asked, playback) : "nothing more was recorded there.";
  const unset = placeholdersIn(JSON.stringify(expected ?? ""));
  const hint =
    unset.length > 0 ? `\nThe recorded request holds secrets that are not set here: ${unset.join(", ")}.` : "";
  const what = asked.type === "model" ? "This model call" : excerpt(describe(asked), 300);
  return new AlidadeError("replay-miss", `${what} at \`${path}\` was not recorded: ${difference}${hint}\n${advice}`);
}

function describe(effect: Asked | EffectEvent): string {
  if (effect.type === "tool") return `The call ${effect.server}.${effect.tool}(${canonicalJson(effect.arguments)})`;
  if (effect.type === "lookup") return `The look-up ${effect.name}(${canonicalJson(effect.request)})`;
  return effect.type === "tools.list" ? `The tool list of \`${effect.server}\`` : effect.model;
}

async function differenceFrom(expected: EffectEvent, asked: Asked, playback: Playback): Promise<string> {
  if (expected.type !== "model" || asked.type !== "model" || expected.model !== asked.model) {
    return contrast("it differs", describe(expected), describe(asked));
  }
  const recorded = conversationOf(playback.events, expected).map((message) => canonicalJson(contentOf(message)));
  const now = asked.messages.map((message) => canonicalJson(contentOf(message)));
  const index = firstDifference(recorded, now);
  if (index !== undefined) return contrast(`message ${index + 1} differs`, recorded[index], now[index]);

  const recordedTools = (expected.request.tools && (await playback.toolset(expected.request.tools))) || [];
  const [before = [], after = []] = [recordedTools, asked.tools].map((tools) =>
    tools.map(({ name, description, inputSchema }) => canonicalJson([name, description, inputSchema])),
  );
  const tool = firstDifference(before, after);
  if (tool === undefined) return "the messages and tools are the same, so the model's settings differ.";
  return contrast(
    `the tool \`${(asked.tools[tool] ?? recordedTools[tool])?.name}\` differs`,
    before[tool],
    after[tool],
  );
}

function firstDifference(a: ArrayLike<string>, b: ArrayLike<string>): number | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) if (a[index] !== b[index]) return index;
  return undefined;
}

function contrast(title: string, recorded = "(nothing)", now = "(nothing)"): string {
  // Cut at spaces and quotes, so that no secret is left in part, which redaction would miss.
  const at = firstDifference(recorded, now) ?? 0;
  const around = (text: string): string => {
    const start = at > CONTEXT ? text.slice(0, at - CONTEXT).search(/[\s"][^\s"]{0,2000}$/) + 1 || at - CONTEXT : 0;
    const end = at + CONTEXT + (/^[^\s"]{0,2000}/.exec(text.slice(at + CONTEXT))?.[0].length ?? 0);
    return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  };
  return `${title}.\n  recorded: ${around(recorded)}\n  now:      ${around(now)}`;
}
