import { resolve } from "node:path";

import { createFileHost, isSpec } from "@alidade/core";
import { toMermaid } from "@alidade/dsl/graph";
import { LIMITS } from "@alidade/dsl/spec";

import { filePath, type specRoutes } from "../contract/specs.js";
import { requireModel } from "../policy/run-options.js";
import { notFound } from "../refusals.js";
import { openSource } from "./access.js";
import type { Handlers } from "./handler.js";

/** Not every depth: the server may have been started in a home folder. */
const NEARBY_YAML = "{,*/,*/*/,*/*/*/}*.{yaml,yml}";

export const specHandlers: Handlers<keyof typeof specRoutes> = {
  async check({ caller, body }, backend) {
    const snapshot = await openSource(backend, caller, body, "viewer");
    const { program, diagnostics } = await backend.compiler.check(snapshot);
    const agents = [...(program?.agents.values() ?? [])];
    return backend.redactor.record({
      valid: program !== undefined,
      restricted: snapshot.restricted,
      diagnostics,
      main: program?.main ?? null,
      agents: agents.map(({ name, kind, type, graph }) => ({ name, kind, type, graph, mermaid: toMermaid(graph) })),
      benchmarks: (program?.benchmarks ?? []).map(({ name, agents, tasks, repeat }) => ({
        name,
        agents,
        tasks: tasks.length,
        repeat,
      })),
    });
  },

  listLocalSpecs(_, { cwd }) {
    const host = createFileHost(cwd);
    const paths = host
      .glob(NEARBY_YAML, cwd)
      .filter((path) => filePath.safeParse(path).success && isSpec(resolve(cwd, path), false, host));
    return Promise.resolve({ items: paths.map((path) => ({ path })) });
  },
  getLocalSpec({ query: { path } }, { cwd }) {
    const host = createFileHost(cwd);
    const absolute = resolve(cwd, path);
    const text = isSpec(absolute, false, host) && host.read(absolute, LIMITS.yamlBytes);
    return Promise.resolve(typeof text === "string" ? { path, text } : notFound(`spec \`${path}\``));
  },

  async openChat({ caller, body: { agent, model, ...source }, signal }, backend) {
    const snapshot = await openSource(backend, caller, source, "member");
    const program = await backend.compiler.load(snapshot, { withoutTasks: true });
    if (snapshot.restricted && model !== undefined) requireModel(program, model, backend.policy);
    return backend.chats.open(caller, source.project, program, { agent, model, signal });
  },
  async ask({ caller, parameters, body, signal }, { chats, projects }) {
    const chat = chats.find(caller, parameters.chat);
    if (chat.project !== undefined) await projects.open(caller, chat.project, "member");
    return chats.ask(chat, body.question, signal);
  },
  closeChat: ({ caller, parameters }, { chats }) => chats.close(chats.find(caller, parameters.chat)),
};
