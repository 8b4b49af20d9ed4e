import type { AgentDefinition } from "@alidade/core";

import { basic } from "./basic.js";
import { exploreAndExploit } from "./explore-and-exploit.js";
import { functionCall } from "./function-call.js";
import { harmonyReact } from "./harmony-react.js";
import { react } from "./react.js";
import { reflection } from "./reflection.js";
import { wide } from "./wide.js";

export const agents: readonly AgentDefinition[] = [
  basic,
  functionCall,
  react,
  reflection,
  exploreAndExploit,
  harmonyReact,
  wide,
];
