import { DiagnosticError, readOperands } from "@alidade/dsl";
import type { ActionSignature, Cleanup, LlmChoice, Needs, Task } from "@alidade/dsl/spec";

import type { CleanupDefinition } from "../../plugin/checks-and-actions.js";
import type { Registry } from "../../plugin/registry.js";

/** Undefined means that the cleanup is a tool of its server. */
export function findCleanup(
  registry: Registry,
  { server, name }: Pick<Cleanup, "server" | "name">,
): CleanupDefinition | undefined {
  return registry.find("cleanups", `${server}/${name}`) ?? registry.find("cleanups", name);
}

/** What a task's checks and actions need, each with the name that asks for it. */
export interface TaskNeeds {
  checks: (Needs & { by: string })[];
  actions: (Needs & { by: string })[];
  judges: LlmChoice[];
}

export function needsOf(task: Task, registry: Registry, judge: LlmChoice | undefined): TaskNeeds {
  const needs: TaskNeeds = { checks: [], actions: [], judges: [] };
  for (const check of task.checks) {
    const op = registry.find("ops", check.op ?? "");
    if (!op) continue;
    const own = op.needs?.(readOperands(op, check).args, task) ?? {};
    needs.checks.push({ ...own, by: op.name });
    if (check.llms?.length) needs.judges.push(...check.llms);
    else if (own.judge || op.name === "judge") needs.judges.push(judge ?? own.judge ?? refuseWithoutJudge(task));
  }
  for (const { name, args } of preparesOf(task, needs)) {
    needs.actions.push({ ...actionNeeds(registry.find("prepares", name), args), by: name });
  }
  for (const cleanup of task.cleanups) {
    const definition = findCleanup(registry, cleanup);
    needs.actions.push({
      ...(definition ? actionNeeds(definition, cleanup.args) : { servers: [cleanup.server] }),
      by: cleanup.name,
    });
  }
  return needs;
}

/** The prepare actions that the task's checks rely on, each once, and then its own. */
export function preparesOf(task: Task, { checks }: TaskNeeds): Task["prepares"] {
  const implied = checks.flatMap(({ prepares = [] }) => prepares);
  return [...new Map(implied.map((action) => [JSON.stringify(action), action])).values(), ...task.prepares];
}

function actionNeeds(action: ActionSignature | undefined, args: unknown): Needs {
  const parsed = action?.needsFor && action.args?.safeParse(args);
  return { ...action?.needs, ...(parsed?.success && action?.needsFor?.(parsed.data)) };
}

function refuseWithoutJudge({ location }: Task): never {
  const message =
    "A `judge` check has no llm. Name one in its `op_args.llm`, as the benchmark's `judge`, or with --judge.";
  throw new DiagnosticError([{ severity: "error", code: "no-judge", message, ...location }]);
}
