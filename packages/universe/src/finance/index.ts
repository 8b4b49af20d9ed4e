import type { Contributions } from "@alidade/core";

export const finance: Partial<Contributions> = {};
