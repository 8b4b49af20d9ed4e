import { useMemo } from "react";

import { useUser } from "../api/queries.js";
import { readStored, store, useStored } from "../ui/stored.js";
import type { Folder } from "./folder.js";

interface Draft {
  text: string;
  /** The hash of the saved file that it began from. */
  replaces: string | undefined;
}

export interface Drafts {
  texts: Record<string, string>;
  read: (path: string) => Draft | undefined;
  write: (path: string, draft: Draft | undefined) => void;
}

function parse(stored: string | null): Map<string, Draft> {
  return new Map(JSON.parse(stored ?? "[]") as [string, Draft][]);
}

/** Unsaved edits, which the browser keeps until they are saved or discarded. A release has none. */
export function useDrafts({ project = "", release = "" }: Folder): Drafts {
  const key = `drafts/${useUser().name}/${project}/${release}`;
  const stored = useStored(key);
  return useMemo(
    () => ({
      texts: Object.fromEntries([...parse(stored)].map(([path, { text }]) => [path, text])),
      read: (path) => parse(readStored(key)).get(path),
      write: (path, draft) => {
        const drafts = parse(readStored(key));
        if (draft) drafts.set(path, draft);
        else drafts.delete(path);
        store(key, drafts.size > 0 ? JSON.stringify([...drafts]) : null);
      },
    }),
    [key, stored],
  );
}
