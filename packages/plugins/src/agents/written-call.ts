import { parseReplyJson, type ToolCall } from "@alidade/core";
import { isRecord, type Value } from "@alidade/dsl";

import { exactArguments } from "../llms/wire/exact-arguments.js";

/** A call that a model wrote into its text. The arguments may be an object or the JSON text of one. */
export function writtenCall(id: string, name: string, given: Value): ToolCall {
  const args = typeof given === "string" ? parseReplyJson(given.trim() || "{}") : given;
  return isRecord(args)
    ? { id, name, ...exactArguments(args) }
    : { id, name, arguments: {}, malformed: "Its arguments are not a JSON object." };
}
