import type { Problem } from "@alidade/dsl";

import { checkDiffers } from "../shared/check-differs.js";
import { type Day, utcDay } from "../shared/days.js";

/** The date, on this machine's calendar, some days after `now`. */
export function dateAfter(now: Date, days: number): Day {
  return utcDay(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days));
}

/** Warns of each argument whose number of days is none of those that the question speaks of. */
export function lintDays(question = "", days: Record<string, number | undefined>): Problem[] {
  const asked = new Set([...question.matchAll(/\b(\d{1,4})[ -]days?\b/gi)].map(([, count]) => Number(count)));
  const spoken = `the question speaks of ${[...asked].join(" and ")} days`;
  return Object.entries(days)
    .filter(([, count]) => count && asked.size > 0 && !asked.has(count))
    .map(([key, count]) =>
      checkDiffers(`\`${key}\` is ${count}, but ${spoken}. A right answer may fail.`, ["op_args", key]),
    );
}
