import type { Plugin } from "@alidade/core";

import { modelOf, type Policy } from "./policy.js";

/**
 * The plugin, with whatever the policy leaves out made to refuse when it is called. A review cannot do without this:
 * the compiler runs ops on a task's examples, and an agent or an op may choose a model or a server as it runs.
 */
export function guarded(plugin: Plugin, policy: Policy): Plugin {
  return {
    ...plugin,
    llms: plugin.llms?.map((llm) => ({
      ...llm,
      create(config, context) {
        policy.require("models", modelOf(llm.type, config));
        return llm.create(config, context);
      },
    })),
    ops: plugin.ops?.map((op) => ({
      ...op,
      run(...input) {
        policy.require("ops", op.name);
        return op.run(...input);
      },
    })),
    servers: plugin.servers?.map((server) => {
      const { name } = server;
      const tools = (): Promise<[]> => {
        policy.require("servers", name);
        return Promise.resolve([]);
      };
      return policy.allows("servers", name) ? server : { name, tools };
    }),
  };
}
