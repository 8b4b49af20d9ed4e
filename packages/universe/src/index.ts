import { type Contributions, definePlugin, type Plugin } from "@alidade/core";

import { blender } from "./blender/index.js";
import { browser } from "./browser/index.js";
import { finance } from "./finance/index.js";
import { github } from "./github/index.js";
import { judges } from "./judges/index.js";
import { maps } from "./maps/index.js";
import { notion } from "./notion/index.js";
import { researchServers } from "./servers/index.js";

const domains: Partial<Contributions>[] = [blender, browser, finance, github, judges, maps, notion, researchServers];

export const universe: Plugin = definePlugin({
  name: "@alidade/universe",
  ops: domains.flatMap(({ ops = [] }) => ops),
  servers: domains.flatMap(({ servers = [] }) => servers),
  prepares: domains.flatMap(({ prepares = [] }) => prepares),
  cleanups: domains.flatMap(({ cleanups = [] }) => cleanups),
});

export default universe;
