import type { Contributions } from "@alidade/core";

import { inProcessServers } from "./in-process.js";
import { accountServers } from "./presets/accounts.js";
import { browserServers } from "./presets/browsers.js";
import { dataServers } from "./presets/data.js";

export const researchServers: Partial<Contributions> = {
  servers: [...inProcessServers, ...accountServers, ...browserServers, ...dataServers],
};
