import { DiagnosticError, readOperands } from "@alidade/dsl";
import type { Cleanup, LlmChoice, Needs, Task } from "@alidade/dsl/spec";

import type { CleanupDefinition } from "../plugin/checks-and-actions.js";
import type { Registry } from "../plugin/registry.js";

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
    const own = op.needs?.(readOperands(op, check).args) ?? {};
    needs.checks.push({ ...own, by: op.name });
    if (check.llms?.length) needs.judges.push(...check.llms);
    else if (own.judge || op.name === "judge") needs.judges.push(judge ?? own.judge ?? refuseWithoutJudge(task));
  }
  for (const { name } of task.prepares) needs.actions.push({ ...registry.find("prepares", name)?.needs, by: name });
  for (const cleanup of task.cleanups) {
    const definition = findCleanup(registry, cleanup);
    needs.actions.push({ ...(definition ? definition.needs : { servers: [cleanup.server] }), by: cleanup.name });
  }
  return needs;
}

function refuseWithoutJudge({ location }: Task): never {
  const message =
    "A `judge` check has no llm. Name one in its `op_args.llm`, as the benchmark's `judge`, or with --judge.";
  throw new DiagnosticError([{ severity: "error", code: "no-judge", message, ...location }]);
}
