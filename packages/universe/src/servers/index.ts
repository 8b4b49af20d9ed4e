import type { Contributions } from "@alidade/core";

export const researchServers: Partial<Contributions> = {};
