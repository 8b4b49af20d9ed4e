import type { Op } from "@alidade/core";

export const ops: readonly Op[] = [];
