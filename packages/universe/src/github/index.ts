import type { Contributions } from "@alidade/core";

export const github: Partial<Contributions> = {};
