import type * as z from "zod";

import { isRecord } from "../../value.js";
import type { Context } from "../context.js";
import type { Site } from "../source/site.js";
import { conform, type Conformed, type ConformOptions } from "./conform.js";
import { flattenIssues, pathOf, reportIssue } from "./issues.js";
import { shapeOf } from "./shape.js";

export type Reading<Output> = Omit<Conformed, "value"> & { value: Output | undefined };

/** Conforms and validates a mapping, reporting each mistake. An absent mapping counts as an empty one. */
export function read<Output>(
  site: Site,
  schema: z.ZodType<Output>,
  context: Context,
  options?: ConformOptions,
): Reading<Output> {
  const conformed = conform(site, shapeOf(schema), context, options);
  return { ...conformed, value: validate(site, conformed.value ?? {}, schema, conformed.excused) };
}

/**
 * After a mistake it gives what the other keys make, if they are enough, so that later steps can find their own
 * mistakes. `workspace.errorCount` tells whether there was one.
 */
export function validate<Output>(
  site: Site,
  value: unknown,
  schema: z.ZodType<Output>,
  excused: readonly Site[],
): Output | undefined {
  try {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const issues = flattenIssues(result.error.issues);
    const isExcused = excuses(excused);
    const mistyped = new Set(issues.filter(({ code }) => code === "invalid_type").map(({ path }) => path.join()));
    for (const issue of issues) {
      // An empty list where text is wanted is also too short, which is no second mistake.
      if (issue.code === "too_small" && mistyped.has(issue.path.join())) continue;
      const at = site.below(pathOf(issue));
      if (!isExcused(at)) reportIssue(at, issue);
    }
    if (!isRecord(value)) return undefined;
    const faulty = new Set(issues.map(({ path }) => path[0]));
    return schema.safeParse(Object.fromEntries(Object.entries(value).filter(([key]) => !faulty.has(key)))).data;
  } catch (error) {
    site.error("plugin-failed", `The schema for this threw: ${String(error)}`);
    return undefined;
  }
}

export function excuses(excused: readonly Site[]): (site: Site) => boolean {
  const paths = new Set(excused.map(({ path }) => JSON.stringify(path)));
  return ({ path }) => paths.has(JSON.stringify(path));
}
