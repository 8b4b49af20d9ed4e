import type { Contributions } from "@alidade/core";

export const maps: Partial<Contributions> = {};
