import type { Source } from "@alidade/web/contract";

import type { Reply } from "../api/client.js";
import { useApi } from "../api/queries.js";
import { useSettled } from "../ui/settled.js";
import { useDrafts } from "./drafts.js";
import type { Folder } from "./folder.js";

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
export function useCheck({ project, release }: Folder, spec: string | undefined): Check {
  const { texts } = useDrafts({ project, release });
  const settled = useSettled(texts, TYPING_MS);
  const sourceOf = (files: Record<string, string>): Source => ({ project, release, spec: spec ?? "", files: Object.keys(files).length > 0 ? files : undefined });
  const { data, error, isPlaceholderData } = useApi(
    "POST /check",
    { body: sourceOf(settled) },
    {
      enabled: spec !== undefined,
      // One of these is made at each pause, and what an old one says of the saved files may no longer hold.
      gcTime: 0,
      placeholderData: (previous) => (spec === undefined ? undefined : previous),
    },
  );
  return { source: spec === undefined ? undefined : sourceOf(texts), checked: data, isCurrent: settled === texts && !isPlaceholderData, error };
}
