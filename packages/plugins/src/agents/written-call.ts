import { parseReplyJson, type ToolCall } from "@alidade/core";
import { isRecord, type Value } from "@alidade/dsl";

function holdsBigInteger(value: Value): boolean {
  return (
    typeof value === "bigint" ||
    (typeof value === "object" && value !== null && Object.values(value).some(holdsBigInteger))
  );
}

/** A call that a model wrote into its text. The arguments may be an object or the JSON text of one. */
export function writtenCall(id: string, name: string, given: Value): ToolCall {
  const args = typeof given === "string" ? parseReplyJson(given.trim() || "{}") : given;
  const malformed = (reason: string): ToolCall => ({ id, name, arguments: {}, malformed: reason });
  if (!isRecord(args)) return malformed("Its arguments are not a JSON object.");
  if (holdsBigInteger(args)) return malformed("An integer is too large to be sent exactly. Write it as a string.");
  return { id, name, arguments: args };
}
