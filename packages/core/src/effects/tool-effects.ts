import type { ServerUse } from "@alidade/dsl/spec";

import { AlidadeError, isAlidadeError } from "../errors.js";
import type { EventOf } from "../journal/events.js";
import { refusedResult, type ServerTool, textResult, type ToolResult } from "../mcp/tools.js";
import { actionFor } from "./permissions.js";
import { withRetries } from "./retry.js";
import type { ReviewRequest } from "./run-effects.js";
import { onAbort } from "../concurrency/signals.js";
import type { Outcome, Site } from "./trial-effects.js";

/** Only a call that cannot write is ever repeated. */
const READ_RETRIES = 2;
/** After cancellation a write gets this long to come back, so that its cleanup knows what it did. */
const WRITE_GRACE_MS = 3000;
const NO_TOOLS: readonly ServerTool[] = [];

const allowedLists = new WeakMap<readonly ServerTool[], Map<string, readonly ServerTool[]>>();

export async function listTools(site: Site, use: ServerUse): Promise<readonly ServerTool[]> {
  const all = await site.trial.shared(`tools ${use.name}`, () => listAllTools(site, use));
  const allowed = use.tools;
  if (!allowed) return all;
  const lists = allowedLists.get(all) ?? new Map<string, readonly ServerTool[]>();
  const list = lists.get(allowed.join("\n")) ?? all.filter(({ name }) => allowed.includes(name));
  allowedLists.set(all, lists.set(allowed.join("\n"), list));
  return list;
}

async function listAllTools(site: Site, use: ServerUse): Promise<readonly ServerTool[]> {
  const { trial } = site;
  const key = trial.keys.of(["tools", use.name]);
  const outcome = await trial.perform(site, {
    key,
    asked: { type: "tools.list", server: use.name },
    recall: async ({ toolset = "" }: EventOf<"tools.list">) =>
      ((await trial.setting.playback?.toolset(toolset)) ?? NO_TOOLS) as readonly ServerTool[],
    async live() {
      try {
        return (await (await trial.session(use))?.listTools(site.signal)) ?? NO_TOOLS;
      } catch (error) {
        if (!use.optional || !isAlidadeError(error)) throw error;
        trial.notice("optional-server", error.message);
        return NO_TOOLS;
      }
    },
  });
  const { ms, replayed, error, value } = outcome;
  const toolset = value && trial.run.toolsets.hashOf(value, trial.keys);
  trial.write(site.path, { type: "tools.list", server: use.name, toolset, key, ms, replayed, error });
  if (outcome.error) throw outcome.thrown;
  return outcome.value;
}

/** `isLookUp` marks a check's call, which only reads whatever its server declares. A server's fault throws. */
export async function callTool(
  site: Site,
  use: ServerUse,
  { tool, args, isLookUp = false }: { tool: string; args: Record<string, unknown>; isLookUp?: boolean },
): Promise<ToolResult> {
  const { trial } = site;
  const request = { call: trial.nextCall++, server: use.name, tool, arguments: args };
  const listed = isLookUp ? { readOnly: true } : (await listTools(site, use)).find(({ name }) => name === tool);
  const action = actionFor(use.permissions, tool, args);
  if (!listed || action === "reject") {
    const result = listed
      ? refusedResult("denied", `A permission rule forbids this call to \`${tool}\`.`)
      : refusedResult("unknown-tool", `The server \`${use.name}\` offers no tool named \`${tool}\`.`);
    trial.write(site.path, { type: "tool", ...request, result, local: true, key: "", ms: 0 });
    return result;
  }

  const send = async (signal: AbortSignal): Promise<ToolResult> => {
    const session = await trial.session(use);
    if (!session) throw new AlidadeError("server-failed", `The server \`${use.name}\` did not start.`);
    return session.callTool(tool, args, signal);
  };
  const live = async (): Promise<ToolResult> => {
    const objection = action === "human_review" ? await review(site, request) : undefined;
    if (objection) return refusedResult("denied", objection);
    if (listed.readOnly)
      return withRetries({ retries: READ_RETRIES, pause: trial.pauseAt(site) }, () => send(site.signal));
    await trial.waiting(trial.commit(site.path, { type: "tool.intent", ...request }));
    return withGrace(site.signal, send);
  };
  const key = trial.keys.of([use.name, tool, args]);
  const journalled = trial
    .perform(site, {
      key,
      asked: { type: "tool", ...request },
      recall: ({ result }: { result: ToolResult }) => result,
      live,
    })
    .then((outcome): Outcome<ToolResult> => {
      const { ms, replayed, error, value } = outcome;
      trial.write(site.path, { type: "tool", ...request, result: value, key, ms, replayed, error });
      return outcome;
    });
  if (!listed.readOnly) trial.writes.add(journalled);
  const outcome = await journalled.finally(() => trial.writes.delete(journalled));
  if (outcome.error) throw outcome.thrown;
  return outcome.value;
}

/** For an agent, a server's fault is an error result: it may find another way. */
export async function callToolForAgent(...[site, use, call]: Parameters<typeof callTool>): Promise<ToolResult> {
  await listTools(site, use);
  try {
    return await callTool(site, use, call);
  } catch (error) {
    site.signal.throwIfAborted();
    if (!isAlidadeError(error) || error.stop || error.code === "replay-miss") throw error;
    // A server's own words may hold its credentials, which a model has no use for.
    return textResult(site.trial.run.redactor.text(error.message), true);
  }
}

/** Why the call may not go ahead, if it may not. */
async function review({ trial }: Site, { server, tool, arguments: args }: ReviewRequest): Promise<string | undefined> {
  const ask = trial.run.review;
  if (!ask) return `This call to \`${tool}\` needs a person's approval, and nobody is there to give it.`;
  const isApproved = await trial.waiting(ask(trial.run.redactor.record({ server, tool, arguments: args })));
  return isApproved ? undefined : `A person reviewed this call to \`${tool}\` and refused it.`;
}

async function withGrace<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const release = onAbort(signal, () => (timer = setTimeout(() => late.abort(signal.reason), WRITE_GRACE_MS)));
  try {
    return await work(late.signal);
  } finally {
    release();
    clearTimeout(timer);
  }
}
