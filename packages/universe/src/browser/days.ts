import type { Problem, ValuePath } from "@alidade/dsl";

/** The date, on this machine's calendar, some days after `now`. */
export function dateAfter(now: Date, days: number): string {
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days)).toISOString().slice(0, 10);
}

/** Warns of each argument whose number of days is none of those that the question speaks of. */
export function lintDays(question = "", days: Record<string, number | undefined>): (Problem & { path: ValuePath })[] {
  const asked = new Set([...question.matchAll(/\b(\d{1,4})[ -]days?\b/gi)].map(([, count]) => Number(count)));
  return Object.entries(days)
    .filter(([, count]) => count && asked.size > 0 && !asked.has(count))
    .map(([key, count]) => ({
      severity: "warning",
      code: "task-mistake",
      message: `\`${key}\` is ${count}, but the question speaks of ${[...asked].join(" and ")} days. A right answer may fail.`,
      path: ["op_args", key],
    }));
}
