import { messageOf } from "@alidade/core";
import { parseJson, type ValueRecord } from "@alidade/dsl";

import { type Columns, matchColumns } from "./columns.js";
import { convertAll, mistakeAt } from "./mistakes.js";
import { Row, type Table } from "./row.js";

/** The text of each outermost object and its line. The objects may be on lines of their own, indented, or in a list. */
function* objectsIn(file: string, text: string): Generator<{ line: number; source: string }> {
  const marks = /[^\s,[\]]|\n/g;
  const inObject = /["{}\n]/g;
  let line = 1;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === "\n") {
      line++;
      continue;
    }
    if (mark[0] !== "{") {
      const found = JSON.stringify(text.slice(mark.index, mark.index + 30).split("\n", 1)[0]);
      throw mistakeAt(file, line, "json-syntax", `Expected a JSON object, but found ${found}.`);
    }
    const first = line;
    inObject.lastIndex = marks.lastIndex;
    for (let depth = 1; depth > 0;) {
      const inner = inObject.exec(text);
      if (!inner) throw mistakeAt(file, first, "json-syntax", "This object, or a string in it, is never closed.");
      if (inner[0] === '"') inObject.lastIndex = endOfString(text, inner.index);
      else if (inner[0] === "\n") line++;
      else depth += inner[0] === "{" ? 1 : -1;
    }
    marks.lastIndex = inObject.lastIndex;
    yield { line: first, source: text.slice(mark.index, marks.lastIndex) };
  }
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

export function readJson(file: string, text: string, columns: Columns): Table {
  const matches = new Map<string, ReturnType<typeof matchColumns>>();
  const rows = convertAll(objectsIn(file, text), ({ line, source }) => {
    let cells: ValueRecord;
    try {
      cells = parseJson(source) as ValueRecord;
    } catch (error) {
      throw mistakeAt(file, line, "json-syntax", `This object is not JSON: ${messageOf(error)}.`);
    }
    const keys = Object.keys(cells);
    const matched = matches.get(keys.join("\0")) ?? matchColumns(keys, columns);
    matches.set(keys.join("\0"), matched);
    if (typeof matched === "string") throw mistakeAt(file, line, "missing-column", matched);
    return new Row(file, line, cells, matched);
  });
  return { rows, notes: [] };
}
