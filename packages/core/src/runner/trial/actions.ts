import { compileCleanupArgs, type ValueRecord } from "@alidade/dsl";
import type { Cleanup, Task } from "@alidade/dsl/spec";

import { untilAborted } from "../../concurrency/signals.js";
import type { TrialEffects } from "../../effects/trial-effects.js";
import { TrialScope } from "../../effects/trial-scope.js";
import { AlidadeError, isAlidadeError, messageOf, toErrorRecord } from "../../errors.js";
import { learnSecrets } from "../../journal/secrets.js";
import type { ToolResult } from "../../mcp/tools.js";
import { textOf } from "../../model/messages.js";
import type { ActionContext, Trigger } from "../../plugin/checks-and-actions.js";
import { triggersOf } from "./calls.js";
import { trialContext } from "./contexts.js";
import type { Assignment } from "../planning/plan.js";
import { findCleanup, preparesOf } from "../planning/task-needs.js";

const CLEANUP_LIMIT_MS = 600_000;

/** A cleanup that a prepare action asked for. */
export interface Undo {
  name: string;
  args: Record<string, unknown>;
}

function actionContext(scope: TrialScope, task: Task): ActionContext {
  return { ...trialContext(scope, task, { isLookUp: false }), fetch: scope.trial.run.fetch };
}

/** Gives a trial the variables that a prepare action handed back. */
export function adoptVariables(trial: TrialEffects, name: string, variables: Record<string, string>): void {
  learnSecrets(trial.run.redactor, variables, () => true);
  trial.adopt(variables);
  trial.write("prepare", { type: "prepare.end", name, variables });
}

/** Stops at the first action that fails. `undos` gains what must be undone even then. */
export async function prepare(
  trial: TrialEffects,
  { task, needs }: Assignment,
  undos: Undo[],
  signal: AbortSignal,
): Promise<void> {
  const scope = new TrialScope(trial, "prepare", signal);
  const undoWith = async (name: string, args: Undo["args"]): Promise<void> => {
    undos.push({ name, args });
    await trial.commit(scope.path, { type: "cleanup.intent", name, args });
  };
  for (const { name, args } of preparesOf(task, needs)) {
    const action = scope.registry.get("prepares", name);
    await trial.commit(scope.path, { type: "prepare.start", name });
    try {
      const done = await action.run(action.args?.parse(args) ?? args, { ...actionContext(scope, task), undoWith });
      adoptVariables(trial, name, done?.variables ?? {});
    } catch (cause) {
      signal.throwIfAborted();
      const fatal = isAlidadeError(cause) && cause.fatal;
      throw new AlidadeError("prepare-failed", `The prepare action \`${name}\` failed: ${messageOf(cause)}`, {
        cause,
        fatal,
      });
    }
  }
}

/** Undoes the agent's calls, newest first, then runs the task's other cleanups and the undos. It ignores cancellation and never throws. */
export async function cleanUp(trial: TrialEffects, task: Task, undos: readonly Undo[]): Promise<void> {
  if (task.cleanups.length === 0 && undos.length === 0) return;
  for (const trigger of triggersOf(trial.calls).reverse()) {
    if (trigger.result?.isError) continue;
    for (const cleanup of task.cleanups) {
      if (cleanup.server === trigger.server && cleanup.tool === trigger.tool)
        await runCleanup(trial, task, cleanup, trigger);
    }
  }
  for (const cleanup of task.cleanups) if (!cleanup.tool) await runCleanup(trial, task, cleanup);
  for (const { name, args } of undos.toReversed()) {
    await runCleanup(trial, task, { server: "", tool: "", name, args: args as ValueRecord });
  }
  await trial.commit("cleanup", { type: "cleanup.end" }).catch(() => undefined);
}

async function runCleanup(trial: TrialEffects, task: Task, cleanup: Cleanup, trigger?: Trigger): Promise<void> {
  const scope = new TrialScope(trial, "cleanup", AbortSignal.timeout(CLEANUP_LIMIT_MS));
  const { name } = cleanup;
  try {
    const outcome = await untilAborted(perform(scope, task, cleanup, trigger), scope.signal);
    trial.write(scope.path, { type: "cleanup", name, outcome });
  } catch (thrown) {
    const error = toErrorRecord(thrown, "cleanup-failed");
    trial.write(scope.path, { type: "cleanup", name, error });
    trial.notice(
      "cleanup-failed",
      `The cleanup \`${name}\` of ${task.id} failed, so something may be left behind: ${error.message}`,
    );
  }
}

async function perform(
  scope: TrialScope,
  task: Task,
  cleanup: Cleanup,
  trigger: Trigger | undefined,
): Promise<string | undefined> {
  const definition = findCleanup(scope.registry, cleanup);
  if (trigger?.result && definition?.isFailure?.(trigger.result)) return "The call failed, so it created nothing.";
  if (trigger && !trigger.result && !definition?.verifiesTrigger) {
    const call = `${trigger.server}.${trigger.tool}(${JSON.stringify(trigger.arguments)})`;
    throw new AlidadeError("cleanup-unsure", `Nobody knows whether ${call} ran, so nothing was removed.`);
  }
  const args = trigger
    ? compileCleanupArgs(
        cleanup.args,
        scope.registry.catalog.functions,
      )({
        arguments: trigger.arguments,
        response: responseOf(trigger.result),
      })
    : cleanup.args;
  const context = actionContext(scope, task);
  if (definition)
    return (await definition.run(definition.args?.parse(args) ?? args, { ...context, trigger })) ?? undefined;
  const result = await context.callTool(cleanup.server, cleanup.name, args);
  if (result.isError) throw new AlidadeError("cleanup-failed", textOf(result.content));
  return undefined;
}

/** `$return`: the result in MCP's own shape. */
function responseOf(result: ToolResult | undefined): ValueRecord {
  if (!result) return {};
  const content = result.content.map((part) =>
    part.type === "text" ? part : { type: "image", mimeType: part.mediaType, data: part.data },
  );
  return { content, structuredContent: result.structured ?? null, isError: result.isError } as ValueRecord;
}
