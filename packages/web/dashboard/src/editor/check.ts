import type { Source } from "@alidade/web/contract";

import type { Reply } from "../api/client.js";
import { useApi } from "../api/queries.js";
import { useSettled } from "../ui/settled.js";
import { useDrafts } from "./drafts.js";
import { type Folder, sourceOf } from "./folder.js";

const TYPING_MS = 250;

export interface Check {
  /** The spec with its unsaved edits. */
  source: Source | undefined;
  checked: Reply<"POST /check"> | undefined;
  /** `checked` is of the text as it now stands. */
  isCurrent: boolean;
  error: Error | null;
}

/** Compiles a spec on the server, which has the plugins and the tasks, whenever typing pauses. */
export function useCheck(folder: Folder, spec: string | undefined): Check {
  const { texts } = useDrafts(folder);
  const settled = useSettled(texts, TYPING_MS);
  const { data, error, isPlaceholderData } = useApi(
    "POST /check",
    { body: sourceOf(folder, spec ?? "", settled) },
    {
      enabled: spec !== undefined,
      // One of these is made at each pause, and what an old one says of the saved files may no longer hold.
      gcTime: 0,
      placeholderData: (previous) => (spec === undefined ? undefined : previous),
    },
  );
  return {
    source: spec === undefined ? undefined : sourceOf(folder, spec, texts),
    checked: data,
    isCurrent: settled === texts && !isPlaceholderData,
    error,
  };
}
