import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";

import type { SourceFile } from "./source-file.js";
import { addEntry, type SyntaxNode } from "./syntax-tree.js";

const STYLES = {
  [SCALAR_STYLE.PLAIN]: "plain",
  [SCALAR_STYLE.SINGLE_QUOTED]: "single",
  [SCALAR_STYLE.DOUBLE_QUOTED]: "double",
  [SCALAR_STYLE.LITERAL_BLOCK]: "block",
  [SCALAR_STYLE.FOLDED_BLOCK]: "block",
} as const;

/** One tree for each document in `events`, whose offsets count in `text`, which starts at `base` in the file. */
export function buildYamlTrees(file: SourceFile, text: string, base: number, events: readonly Event[]): SyntaxNode[] {
  const anchors = new Map<string, SyntaxNode>();
  let next = 0;
  let reached = base;

  function scalar({ valueStart, valueEnd, style }: ScalarEvent): SyntaxNode {
    if (valueStart < 0) return { start: reached, end: reached, style: "plain" };
    const quote = STYLES[style] === "single" || STYLES[style] === "double" ? 1 : 0;
    const padding = STYLES[style] === "block" ? text.slice(valueStart, valueEnd).search(/\S|$/) : 0;
    reached = base + valueEnd + quote;
    return { start: base + valueStart - quote + padding, end: reached, style: STYLES[style] };
  }

  function collection(start: number, isMapping: boolean): SyntaxNode {
    const node: SyntaxNode = { start: base + start, end: base + start, entries: new Map() };
    reached = node.start;
    for (let index = 0; next < events.length && events[next]?.type !== EVENT_ID.POP; index++) {
      const event = events[next];
      const first = read();
      if (!isMapping) node.entries?.set(index, { node: first });
      else
        addEntry(file, node, event?.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : `${index}`, first, read());
    }
    next++;
    const closing = /[\s,[{]*[\]}]/y;
    closing.lastIndex = reached - base;
    if (/[[{]/.test(text.charAt(start)) && closing.test(text)) reached = base + closing.lastIndex;
    node.end = reached;
    return node;
  }

  function read(): SyntaxNode {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT)
      return { start: reached, end: reached };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      reached = base + event.anchorEnd;
      return anchors.get(anchor) ?? { start: base + event.anchorStart, end: reached };
    }
    const node =
      event.type === EVENT_ID.SCALAR ? scalar(event) : collection(event.start, event.type === EVENT_ID.MAPPING);
    if (anchor) anchors.set(anchor, node);
    return node;
  }

  const trees: SyntaxNode[] = [];
  while (next < events.length) if (events[next++]?.type === EVENT_ID.DOCUMENT) trees.push(read());
  return trees;
}
