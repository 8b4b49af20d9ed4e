import type { Diagnostic } from "@alidade/dsl";
import type { ServerUse } from "@alidade/dsl/spec";

import { toErrorRecord } from "../errors.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import { nameTools } from "../mcp/index.js";
import type { Services } from "../services.js";
import { planRun } from "./plan.js";
import { locationOf, missingTools } from "./preflight.js";
import { Requirements } from "./requirements.js";
import { Session } from "./session.js";
import { serverUsesOf, type Subject, subjectOf } from "./subject.js";

/** Starts a program's servers, and reports what is wrong with them and what its providers would refuse in their tools. */
export async function checkConnections(
  services: Services,
  program: LoadedProgram,
  signal?: AbortSignal,
): Promise<Diagnostic[]> {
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
    if (missing.length > 0) return missing;
    const found = await startServers(session);
    const combinations = new Map(
      [...assignments, ...agents].map((use) => [JSON.stringify([use.subject.agent, use.uses]), use]),
    );
    for (const { subject, uses } of combinations.values()) found.push(...(await reviewTools(session, subject, uses)));
    const distinct = new Map(found.map((diagnostic) => [diagnostic.message, diagnostic]));
    return session.effects.redactor.record([...distinct.values()]);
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

async function reviewTools(
  session: Session,
  { program, llms }: Subject,
  uses: readonly ServerUse[],
): Promise<Diagnostic[]> {
  const tools = [];
  for (const use of new Map(uses.map((use) => [use.name, use])).values()) {
    const handle = await session.servers.handle(program, use.name).catch(() => undefined);
    const offered = handle?.profile?.tools.filter(({ name }) => use.tools?.includes(name) ?? true) ?? [];
    tools.push(...offered.map((tool) => ({ ...tool, server: use.name })));
  }
  const names = nameTools(tools);
  const schemas = tools.map((tool, index) => ({ ...tool, name: names[index] ?? tool.name }));
  const renamed = tools.flatMap(({ server, name }, index) => {
    const message = `Providers would refuse the name \`${server}__${name}\`, or it is taken, so models see it as \`${names[index]}\`.`;
    return names[index] === `${server}__${name}`
      ? []
      : [{ severity: "warning" as const, code: "tool-renamed", message }];
  });
  return llms.flatMap((name) => {
    const location = program.llms.get(name)?.location;
    const { definition, config } = session.effects.models.get(program, name);
    const problems = [...renamed, ...(definition.reviewTools?.(schemas, config) ?? [])];
    return location ? problems.map(({ severity, code, message }) => ({ severity, code, message, ...location })) : [];
  });
}
