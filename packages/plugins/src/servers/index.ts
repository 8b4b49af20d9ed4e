import type { ServerDefinition } from "@alidade/core";

import { calculator } from "./calculator/index.js";
import { date } from "./date.js";
import { echo } from "./echo.js";
import { weather } from "./weather.js";

export const servers: readonly ServerDefinition[] = [calculator, date, echo, weather];
