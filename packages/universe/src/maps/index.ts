import type { Contributions } from "@alidade/core";

import { journeyOps } from "./journey-ops.js";
import { ratingOp } from "./rating-op.js";
import { routeOps } from "./route-ops.js";
import { stopOps } from "./stop-ops.js";
import { weatherOps } from "./weather-ops.js";

export const maps: Partial<Contributions> = { ops: [...stopOps, ...journeyOps, ...routeOps, ratingOp, ...weatherOps] };
