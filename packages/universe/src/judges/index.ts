import type { Contributions } from "@alidade/core";

export const judges: Partial<Contributions> = {};
