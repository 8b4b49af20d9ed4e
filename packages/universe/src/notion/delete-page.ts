import { defineCleanup, textOf, z } from "@alidade/core";

import { retryArgs, withAttempts } from "../shared/action-retries.js";
import { clockOffset, removeIfCreatedBy, requireTrigger } from "../shared/created-by-call.js";
import { readJson } from "../shared/http.js";
import { NEEDS_KEY, NOTION, page, request } from "./api.js";

export const deletePage = defineCleanup({
  name: "delete_page",
  server: "notion",
  description: "Moves the page that the call created to the trash. One that was there before the call is left.",
  args: z.object({ page: z.string().min(1).describe("The page's id."), ...retryArgs }),
  needs: NEEDS_KEY,
  // Notion's server hands on the API's error object without marking the result as an error.
  isFailure: ({ content }) => /^\{[^{]*"object":\s*"error"/.test(textOf(content)),
  run(args, context) {
    const trigger = requireTrigger(context.trigger);
    const path = `/v1/pages/${encodeURIComponent(args.page)}`;
    const name = `the page ${args.page}`;
    return withAttempts(context, args, async (network) => {
      const reply = await request(network, { path, allow: [404] });
      const found = reply.status === 404 ? undefined : readJson(NOTION, reply.text, page);
      if (!found || found.isTrashed) return `Notion no longer has ${name}.`;
      const creation = { name, createdAt: found.createdAt, resolutionMs: 60_000, clockOffsetMs: clockOffset(reply) };
      return removeIfCreatedBy(trigger, creation, () =>
        request(network, { method: "PATCH", path, body: { in_trash: true } }),
      );
    });
  },
});
