import type { Op } from "@alidade/core";

import { judge } from "./judge.js";

export { askJudge, type JudgeCase } from "./ask-judge.js";

export const ops: readonly Op[] = [judge];
