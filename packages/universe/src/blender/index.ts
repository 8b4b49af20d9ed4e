import type { Contributions } from "@alidade/core";

export const blender: Partial<Contributions> = {};
