import { type AgentDeclaration, plainUse, type ServerUse } from "@alidade/dsl/spec";

import type { LoadedProgram } from "../../loading/loaded-program.js";
import { withModel } from "./models-option.js";

/** What is scored or asked: one agent or workflow, with the model that it is to use. */
export interface Subject {
  /** As results name it. */
  label: string;
  agent: string;
  /** With any replaced model in place. */
  program: LoadedProgram;
  /** As it was written; checks and their judges read this one. */
  original: LoadedProgram;
  /** Itself and everything that it may call. */
  members: AgentDeclaration[];
  llms: string[];
}

export function subjectOf(original: LoadedProgram, agent: string, model?: string, label = agent): Subject {
  const names = new Set([agent]);
  for (const name of names) original.agents.get(name)?.references.agents.forEach((member) => names.add(member));
  const members = [...names].flatMap((name) => original.agents.get(name) ?? []);
  const llms = new Set(members.flatMap(({ references }) => references.llms));
  const program = model ? withModel(original, model, llms) : original;
  const extractor = original.wrapper?.enabled ? original.wrapper.post_process_llm?.llm : undefined;
  if (extractor) llms.add(extractor);
  return { label, agent, program, original, members, llms: [...llms] };
}

/** Every server that the subject may call, given the servers that a task puts in place of the agents' own. */
export function serverUsesOf({ members }: Subject, taskServers: readonly ServerUse[] | undefined): ServerUse[] {
  const calledDirectly = members.flatMap(({ references, settings }) =>
    references.servers.filter((name) => !settings.servers.some((use) => use.name === name)).map(plainUse),
  );
  return [...(taskServers ?? members.flatMap(({ settings }) => settings.servers)), ...calledDirectly];
}
