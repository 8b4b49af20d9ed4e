import type { Diagnostic } from "@alidade/dsl";

import { toErrorRecord } from "../../errors.js";
import type { LoadedProgram, StartedServer } from "../../loading/loaded-program.js";
import type { Services } from "../../services.js";
import { planRun } from "../planning/plan.js";
import { locationOf, missingTools } from "./preflight.js";
import { Requirements } from "./requirements.js";
import { Session } from "../session.js";
import { serverUsesOf, subjectOf } from "../planning/subject.js";
import { reviewTools } from "./tool-review.js";

/** Starts a program's servers, and reports what is wrong with them and what its providers would refuse in their tools. */
export async function checkConnections(
  services: Services,
  program: LoadedProgram,
  signal?: AbortSignal,
): Promise<{ diagnostics: Diagnostic[]; servers: StartedServer[] }> {
  const session = new Session(services, { signal, isStored: false });
  try {
    const requirements = new Requirements(session, {
      agentModels: false,
      agentTools: true,
      judges: false,
      lookUps: false,
    });
    const hasTasks = program.benchmarks.some(({ tasks }) => tasks.length > 0);
    const assignments = hasTasks ? planRun([program], {}).assignments : [];
    assignments.forEach((assignment) => requirements.addAssignment(assignment));
    const agents = [...program.agents.keys()]
      .map((name) => subjectOf(program, name))
      .map((subject) => ({ subject, uses: serverUsesOf(subject, undefined) }));
    agents.forEach(({ subject, uses }) => requirements.addSubject(subject, uses));

    const missing = requirements.finish();
    if (missing.length > 0) return { diagnostics: missing, servers: [] };
    const found = await startServers(session);
    found.push(...(await reviewTools(session, [...assignments, ...agents])));
    const distinct = new Map(found.map((diagnostic) => [diagnostic.message, diagnostic]));
    return session.effects.redactor.record({
      diagnostics: [...distinct.values()],
      servers: await startedServers(session),
    });
  } finally {
    await session.close();
  }
}

async function startServers({ servers }: Session): Promise<Diagnostic[]> {
  const found = await Promise.all(
    servers.all.map(async (server): Promise<Diagnostic[]> => {
      try {
        const handle = await servers.handle(server.program, server.plan.name);
        const message = `The optional server \`${server.plan.name}\` did not start.`;
        return handle
          ? missingTools(server, handle)
          : [{ severity: "warning", code: "server-failed", message, ...locationOf(server) }];
      } catch (error) {
        return [{ severity: "error", ...toErrorRecord(error, "server-failed"), ...locationOf(server) }];
      }
    }),
  );
  return found.flat();
}

async function startedServers({ servers }: Session): Promise<StartedServer[]> {
  const handles = await Promise.all(servers.all.map(async ({ started }) => started?.catch(() => undefined)));
  return servers.all.flatMap(({ plan: { name } }, index) => {
    const handle = handles[index];
    if (!handle?.profile) return [];
    return { name, isolation: handle.isolation, tools: handle.profile.tools.map((tool) => tool.name) };
  });
}
