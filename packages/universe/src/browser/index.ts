import type { Contributions } from "@alidade/core";

export const browser: Partial<Contributions> = {};
