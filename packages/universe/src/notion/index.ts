import type { Contributions } from "@alidade/core";

export const notion: Partial<Contributions> = {};
