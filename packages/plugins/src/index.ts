import { definePlugin, type Plugin } from "@alidade/core";

import { cleanups, prepares } from "./actions/index.js";
import { agents } from "./agents/index.js";
import { ops } from "./evaluators/index.js";
import { llms } from "./llms/index.js";
import { memories } from "./memory/index.js";
import { servers } from "./servers/index.js";
import { workflows } from "./workflows/index.js";

export { askJudge, type JudgeCase } from "./evaluators/index.js";
export { fetchForecast, type ForecastPeriod } from "./servers/weather.js";

export const builtins: Plugin = definePlugin({
  name: "@alidade/plugins",
  llms,
  agents,
  workflows,
  ops,
  servers,
  memories,
  prepares,
  cleanups,
});
