import type { Contributions } from "@alidade/core";

import { deletePage } from "./delete-page.js";
import { ops } from "./ops.js";

export const notion: Partial<Contributions> = { ops, cleanups: [deletePage] };
