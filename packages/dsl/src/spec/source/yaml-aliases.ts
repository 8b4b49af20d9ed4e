import { type Event, EVENT_ID } from "js-yaml";

import type { Range } from "../../diagnostic.js";
import { LIMITS, TOO_DEEP_MESSAGE } from "./limits.js";

export interface Extent {
  values: number;
  characters: number;
}

type Measure = Extent & { depth: number; isOpen?: boolean };

/** Measures what aliases would add without expanding them, and adds it to `total`. Gives the first one too many. */
export function findExcessAlias(
  text: string,
  events: readonly Event[],
  total: Extent,
): { range: Range; code: string; message: string } | undefined {
  const anchors = new Map<string, Measure>();
  const open: Measure[] = [];
  for (const event of events) {
    let finished: Measure | undefined;
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      finished = open.pop();
      if (finished) finished.isOpen = false;
    } else if (event.type === EVENT_ID.ALIAS) {
      finished = anchors.get(text.slice(event.anchorStart, event.anchorEnd));
      const excess = finished && charge(finished, open.length, total);
      if (excess) return { range: { start: event.anchorStart - 1, end: event.anchorEnd }, ...excess };
    } else {
      const measure: Measure =
        event.type === EVENT_ID.SCALAR
          ? { values: 1, characters: event.valueEnd - event.valueStart, depth: 0 }
          : { values: 1, characters: 0, depth: 1, isOpen: true };
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), measure);
      if (measure.isOpen) open.push(measure);
      else finished = measure;
    }
    const parent = open.at(-1);
    if (finished && parent) {
      parent.values += finished.values;
      parent.characters += finished.characters;
      parent.depth = Math.max(parent.depth, finished.depth + 1);
    }
  }
  return undefined;
}

function charge(anchor: Measure, depth: number, total: Extent): { code: string; message: string } | undefined {
  if (anchor.isOpen)
    return { code: "alias-limit", message: "This alias stands inside its own anchor, so it has no end." };
  if (depth + anchor.depth > LIMITS.nesting) return { code: "too-deep", message: TOO_DEEP_MESSAGE };
  total.values += anchor.values;
  total.characters += anchor.characters;
  if (total.values <= LIMITS.aliasedValues && total.characters <= LIMITS.aliasedCharacters) return undefined;
  return {
    code: "alias-limit",
    message: `Aliases expand past the limit of ${LIMITS.aliasedValues} values or ${LIMITS.aliasedCharacters} characters.`,
  };
}
