import type * as z from "zod";

import type { ValuePath } from "../../diagnostic.js";
import { type Site, withSuggestion } from "../source/site.js";

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a mapping",
  record: "a mapping",
  null: "empty",
};

export function pathOf(issue: Issue): ValuePath {
  return issue.path.filter((key) => typeof key !== "symbol");
}

/** Replaces a union's issue with those of the one branch that took the value's kind, where there is one. */
export function flattenIssues(issues: readonly Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== "invalid_union") return [issue];
    const [nearest] = issue.errors
      .filter((branch) => !branch.some(refusesOutright))
      .sort((a, b) => a.length - b.length);
    if (!nearest) return [issue];
    return flattenIssues(nearest.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })));
  });
}

function refusesOutright({ code, path }: Issue): boolean {
  return path.length === 0 && (code === "invalid_type" || code === "invalid_value");
}

/** Words a schema's issue. Values are quoted as written, so that no variable's value reaches a message. */
export function reportIssue(site: Site, issue: Issue): void {
  const subject = site.label ? `\`${site.label}\`` : "This";
  const branches = issue.code === "invalid_union" ? issue.errors.flat() : [issue];
  const kinds = branches.flatMap((one) => (one.code === "invalid_type" ? [KINDS[one.expected] ?? one.expected] : []));
  const choices = branches.flatMap((one) => (one.code === "invalid_value" ? one.values.map(String) : []));
  const wanted = [...new Set([...kinds, ...choices.map((choice) => `\`${choice}\``)])].join(" or ");

  if (wanted && (site.value === undefined || site.value === null)) {
    site.error("missing-key", `${subject} is missing. It must be ${wanted}.`);
  } else if (choices.length > 0) {
    const sentence = `${subject} must be ${wanted}, not ${describe(site.value)}.`;
    site.report({
      severity: "error",
      code: "invalid-value",
      ...withSuggestion(sentence, String(site.value), choices, []),
    });
  } else if (wanted) {
    // Text in place of a list or a mapping may be a whole command line or header, with its credential.
    const got = typeof site.value === "string" && /list|mapping/.test(wanted) ? "text" : describe(site.value);
    const isServerName = got === "text" && /^(mcp_)?servers$/.test(String(site.parent?.key));
    const advice = isServerName ? " Write `{ name: … }` around the server's name." : "";
    site.error("wrong-type", `${subject} must be ${wanted}, not ${got}.${advice}`);
  } else if (issue.code === "unrecognized_keys") {
    for (const key of issue.keys) site.at(key).error("unknown-key", `There is no key \`${key}\` here.`, "key");
  } else {
    site.error("invalid-value", `${subject} ${explain(issue)}`, issue.code === "invalid_key" ? "key" : undefined);
  }
}

function explain(issue: Issue): string {
  const isNumber = "origin" in issue && (issue.origin === "number" || issue.origin === "int");
  if (issue.code === "too_small" && isNumber)
    return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}.`;
  if (issue.code === "too_big" && isNumber) return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}.`;
  if (issue.code === "too_small" && issue.minimum === 1) return "must not be empty.";
  const { message } = issue.code === "invalid_key" ? (issue.issues[0] ?? issue) : issue;
  return `is not valid: ${message.replace(/\.$/, "")}.`;
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "a mapping";
  if (typeof value !== "string") return `${value as number}`;
  return value.length > 40 ? "text" : JSON.stringify(value);
}
