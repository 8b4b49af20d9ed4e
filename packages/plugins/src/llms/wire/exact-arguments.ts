import type { ToolCall } from "@alidade/core";
import { stringifyJson, type ValueRecord } from "@alidade/dsl";

/** Arguments travel as JSON numbers. An id that would be rounded on the way could name another record, so it is refused. */
export function exactArguments(parsed: ValueRecord): Pick<ToolCall, "arguments" | "malformed"> {
  const written = stringifyJson(parsed);
  const rounded = JSON.parse(written) as ValueRecord;
  return JSON.stringify(rounded) === written
    ? { arguments: rounded }
    : { arguments: {}, malformed: "An integer is too large to be sent exactly. Write it as a string." };
}
