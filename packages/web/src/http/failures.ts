import { isAlidadeError, z } from "@alidade/core";
import { isDiagnosticError } from "@alidade/dsl";
import type { ContentfulStatusCode } from "hono/utils/http-status";

import type { Backend } from "../backend.js";
import type { Failure } from "../contract/index.js";
import { Refusal } from "../refusals.js";

const MOST_ISSUES = 10;
const STORE_FAULTS = new Set(["store-failed", "disk-full"]);

function describeIssue(issue: z.core.$ZodIssue): string {
  const { message } = (issue.code === "invalid_key" ? issue.issues[0] : undefined) ?? issue;
  return issue.path.length > 0 ? `${issue.path.join(".")}: ${message}.` : `${message}.`;
}

/** The reply to a thrown error. What may describe the machine goes to the operator alone. */
export function failureOf(error: unknown, { onError }: Backend): [Failure, ContentfulStatusCode] {
  if (isDiagnosticError(error))
    return [{ error: { code: "invalid-spec", message: error.message }, diagnostics: [...error.diagnostics] }, 422];
  if (error instanceof z.ZodError) {
    return [
      { error: { code: "invalid-request", message: error.issues.slice(0, MOST_ISSUES).map(describeIssue).join(" ") } },
      400,
    ];
  }
  if (isAlidadeError(error) && !STORE_FAULTS.has(error.code)) {
    const { code, message, invalidInput } = error;
    return [
      { error: { code, message } },
      error instanceof Refusal ? error.status : code === "not-allowed" ? 403 : invalidInput ? 422 : 502,
    ];
  }
  onError(error);
  return isAlidadeError(error)
    ? [{ error: { code: error.code, message: "The server cannot use its store. Its log says why." } }, 503]
    : [{ error: { code: "internal", message: "The server failed. Its log says why." } }, 500];
}
