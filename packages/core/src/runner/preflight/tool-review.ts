import type { Diagnostic } from "@alidade/dsl";
import type { ServerUse } from "@alidade/dsl/spec";

import { nameTools } from "../../mcp/index.js";
import type { Session } from "../session.js";
import type { Subject } from "../planning/subject.js";

const MOST_NOTICES = 5;

interface Pairing {
  subject: Subject;
  uses: readonly ServerUse[];
}

/** What the agents' providers would refuse or lose in the tools of their servers. */
export async function reviewTools(session: Session, pairings: readonly Pairing[]): Promise<Diagnostic[]> {
  const distinct = new Map(pairings.map((one) => [JSON.stringify([one.subject.agent, one.uses]), one]));
  const found = await Promise.all([...distinct.values()].map(({ subject, uses }) => reviewOne(session, subject, uses)));
  return found.flat();
}

/** Before a run's first call. A new name loses nothing, so only `check --connect` tells of it. */
export async function warnOfTools(session: Session, pairings: readonly Pairing[]): Promise<void> {
  const found = (
    await reviewTools(
      session,
      pairings.filter(({ uses }) => uses.length > 0),
    )
  ).filter(({ code }) => code !== "tool-renamed");
  const warnings = [...new Map(found.map(({ code, message }) => [message, code]))];
  for (const [message, code] of warnings.slice(0, MOST_NOTICES)) session.notice(code, message);
  if (warnings.length > MOST_NOTICES) {
    session.notice("tool-warnings", `\`alidade check --connect\` lists all ${warnings.length} warnings about tools.`);
  }
}

async function reviewOne(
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
