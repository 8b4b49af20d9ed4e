import { AlidadeError, z } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import { type Network, readJson, send, type Service, type ServiceReply, type ServiceRequest } from "../shared/http.js";

export const NOTION: Service = { name: "Notion", url: "https://api.notion.com", variable: "NOTION_BASE_URL" };

const KEY = "NOTION_API_KEY";

export const NEEDS_KEY = {
  variables: [{ name: KEY, hint: "Create an integration at https://www.notion.so/profile/integrations." }],
} satisfies Needs;

export async function request(network: Network, asked: ServiceRequest): Promise<ServiceReply> {
  const headers = { authorization: `Bearer ${network.env[KEY]}`, "notion-version": "2022-06-28" };
  const reply = await send(network, NOTION, { ...asked, headers, allow: [...(asked.allow ?? []), 401] });
  if (reply.status !== 401) return reply;
  throw new AlidadeError("bad-key", `Notion does not accept ${KEY}. Renew it, then resume.`, { fatal: true });
}

/** Every page of a list. A request with a body is a POST, and carries its cursor there. */
export async function listAll<Item>(
  network: Network,
  { path, body }: { path: string; body?: object },
  item: z.ZodType<Item>,
): Promise<Item[]> {
  const shape = z.object({ results: z.array(item), next_cursor: z.string().nullable() });
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const paging = { page_size: 100, start_cursor: cursor };
    const asked = body ? { path, method: "POST", body: { ...body, ...paging } } : { path, query: paging };
    const page = readJson(NOTION, (await request(network, asked)).text, shape);
    items.push(...page.results);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}

/** Runs of differently formatted text, as the one text that a reader sees. */
export const richText = z
  .array(z.object({ plain_text: z.string() }))
  .transform((runs) => runs.map(({ plain_text }) => plain_text).join(""));

export const page = z
  .object({
    id: z.string(),
    created_time: z.iso.datetime(),
    archived: z.boolean().optional(),
    in_trash: z.boolean().optional(),
    properties: z.record(z.string(), z.object({ title: richText.optional() })),
  })
  .transform(({ id, created_time, archived, in_trash, properties }) => ({
    id,
    createdAt: created_time,
    isTrashed: Boolean(archived || in_trash),
    title: Object.values(properties).find(({ title }) => title !== undefined)?.title,
  }));
