import { closest, type Diagnostic, DiagnosticError, hasErrors, type Location, startOf } from "@alidade/dsl";

import { fitsNoTool } from "../../effects/permissions.js";
import { invalidInput, isAlidadeError, toErrorRecord } from "../../errors.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";
import type { ServerHandle } from "../../mcp/pool-contract.js";
import type { Requirements } from "./requirements.js";
import type { RunServer } from "../servers.js";
import type { Session } from "../session.js";

export function refuseIfAny(diagnostics: readonly Diagnostic[], programs: readonly LoadedProgram[]): void {
  if (!hasErrors(diagnostics)) return;
  throw new DiagnosticError(diagnostics, new Map(programs.flatMap(({ sources }) => [...sources])));
}

export function locationOf({ plan, program }: RunServer): Location {
  const user = [...program.agents.values()].find(({ references }) => references.servers.includes(plan.name));
  const start = startOf(program.file);
  return plan.declaration?.location ?? user?.location ?? program.benchmarks[0]?.location ?? start;
}

/** The tools that an allow-list or a step names, and the server does not have. */
export function missingTools(server: RunServer, handle: ServerHandle | undefined): Diagnostic[] {
  const offered = handle?.profile?.tools.map(({ name }) => name);
  if (!offered) return [];
  return [...new Set([...server.allowListed, ...server.stepTools.keys()])]
    .filter((tool) => !offered.includes(tool))
    .map((tool) => {
      const suggestion = closest(tool, offered);
      const hint = suggestion ? `Did you mean \`${suggestion}\`?` : `It has ${offered.slice(0, 20).join(", ")}.`;
      const message = `The server \`${server.plan.name}\` has no tool \`${tool}\`. ${hint}`;
      const entry = server.program.allowedTools.find((one) => one.server === server.plan.name && one.tool === tool);
      const location = server.stepTools.get(tool) ?? entry?.location ?? locationOf(server);
      return { severity: "error", code: "unknown-tool", message, ...location, ...(suggestion && { suggestion }) };
    });
}

/** A misspelt rule would let through the very calls that it was written to stop. */
function warnOfIdleRules(session: Session, { plan, permissions }: RunServer, handle: ServerHandle | undefined): void {
  const tools = handle?.profile?.tools;
  if (!tools) return;
  const idle = [...permissions].filter((rule) => rule.action !== "allow" && fitsNoTool(rule, tools));
  for (const tool of new Set(idle.map((rule) => rule.tool))) {
    const near = closest(
      tool,
      tools.map(({ name }) => name),
    );
    const message = `The permission for \`${tool}\` fits no tool of \`${plan.name}\`, so it stops nothing.`;
    session.notice("idle-permission", near ? `${message} Did you mean \`${near}\`?` : message);
  }
}

/** Starts every server once. One that fails stops the session; a wrong allow-list or set-up is invalid input. */
export async function checkServers(session: Session, hasRepeats = false): Promise<void> {
  const { servers } = session;
  const told = new Set<string>();
  const problems = await Promise.all(
    servers.all.map(async (server): Promise<Diagnostic[]> => {
      let handle: ServerHandle | undefined;
      try {
        handle = await servers.handle(server.program, server.plan.name);
      } catch (error) {
        if (isAlidadeError(error) && error.invalidInput) {
          const cause = session.effects.redactor.record(toErrorRecord(error));
          return [{ severity: "error", ...cause, ...locationOf(server) }];
        }
        if (!session.effects.signal.aborted) session.stop(error);
      }
      const isContended = hasRepeats || server.demands > 1;
      if (handle?.inferred && handle.isolation === "exclusive" && isContended && !told.has(server.plan.name)) {
        told.add(server.plan.name);
        session.notice(
          "exclusive-server",
          `Trials that use \`${server.plan.name}\` run one at a time, because it may keep state. To run them together, set \`isolation: shared\` or \`isolation: trial\` in its \`server\` document.`,
        );
      }
      warnOfIdleRules(session, server, handle);
      return missingTools(server, handle);
    }),
  );
  refuseIfAny(
    problems.flat(),
    servers.all.map(({ program }) => program),
  );
}

/** Loads SDKs and prices while the servers start. A failure shows again, where it matters, at the first call. */
export function warmUp({ liveModels }: Requirements): void {
  for (const model of liveModels) void Promise.allSettled([model.client(), model.price()]);
}

export async function setBudget(
  session: Session,
  { liveModels }: Requirements,
  limit: number | undefined,
  spent: number | null,
): Promise<void> {
  if (limit === undefined) return;

  if (!(limit >= 0)) throw invalidInput("invalid-option", "The cost limit must be a number of dollars, 0 or more.");
  for (const model of liveModels) {
    if (await model.price()) continue;
    throw invalidInput(
      "unknown-price",
      `A cost limit needs the price of \`${model.identity.model}\`, which is unknown. Give its \`llm\` document \`price: {input: …, output: …}\`, in dollars per million tokens.`,
    );
  }
  if (spent === null)
    throw invalidInput("unknown-price", "What this run has spent so far is unknown, so it cannot take a cost limit.");
  session.effects.budget = session.services.coordination.budget({ runId: session.runId, limit, spent });
}
