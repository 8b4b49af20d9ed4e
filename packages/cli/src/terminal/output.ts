import { stringifyJson } from "@alidade/dsl";
import picocolors from "picocolors";

import { printable } from "./text.js";

export type Paint = ReturnType<typeof picocolors.createColors>;

/** How text for one stream is laid out. A pipe has no colours and no width. */
export interface Screen {
  paint: Paint;
  width: number;
}

export function screenOf(stream: NodeJS.WriteStream): Screen {
  const isTerminal = stream.isTTY === true;
  return {
    paint: picocolors.createColors(isTerminal && stream.hasColors()),
    width: (isTerminal && stream.columns) || Infinity,
  };
}

/** A result, on stdout. Text from a model, a tool or a file must have been through `printable`. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Progress or a remark, on stderr. The same holds. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(document: unknown, spaces = 2): void {
  print(printable(stringifyJson(document, spaces)));
}
