import type { Contributions } from "@alidade/core";

import { deletePage } from "./delete-page.js";
import { noteEarlierPages } from "./earlier-pages.js";
import { ops } from "./ops.js";

export const notion: Partial<Contributions> = { ops, prepares: [noteEarlierPages], cleanups: [deletePage] };
