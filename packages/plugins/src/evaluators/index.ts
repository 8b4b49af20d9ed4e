import type { Op } from "@alidade/core";

import { commandCheck } from "./command.js";
import { judge } from "./judge.js";

export { askJudge, type JudgeCase } from "./ask-judge.js";

export const ops: readonly Op[] = [judge, commandCheck];
