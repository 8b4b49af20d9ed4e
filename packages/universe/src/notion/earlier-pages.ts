import { definePrepare, z } from "@alidade/core";
import type { Needs, Task } from "@alidade/dsl/spec";

import { RETRY_DEFAULTS, withAttempts } from "../shared/action-retries.js";
import { NEEDS_KEY } from "./api.js";
import { deletePage } from "./delete-page.js";
import { EARLIER_PAGES, findAnywhere, findUnderRoot, pageTitle, plainTitle } from "./pages.js";

export const noteEarlierPages = definePrepare({
  name: "notion.note_earlier_pages",
  description: "Notes the pages that already have a title, so that none is graded. The checks ask for it themselves.",
  args: z.strictObject({ title: pageTitle }),
  needs: NEEDS_KEY,
  run: ({ title }, context) =>
    withAttempts(context, RETRY_DEFAULTS, async (network) => {
      const found = await Promise.all([findUnderRoot(network, title), findAnywhere(network, title)]);
      const ids = new Set([context.env[EARLIER_PAGES] ?? [], ...found].flat());
      return { variables: { [EARLIER_PAGES]: [...ids].join(" ") } };
    }),
});

/**
 * Trials that are graded on one title never overlap, whatever the `notion` server's isolation. In a task that deletes
 * what it creates, the page is the agent's to make, so one that is already there does not count.
 */
export function needsPage(title: string, { cleanups }: Pick<Task, "cleanups">): Needs {
  const isAgents = cleanups.some(({ name }) => name === deletePage.name);
  const prepares = isAgents ? [{ name: noteEarlierPages.name, args: { title } }] : [];
  return { ...NEEDS_KEY, locks: [`notion:${plainTitle(title)}`], prepares };
}
