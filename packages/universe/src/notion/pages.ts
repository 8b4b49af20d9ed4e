import { setTimeout as sleep } from "node:timers/promises";

import { type CheckContext, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { toNumber, wrong } from "../shared/answers.js";
import type { Network } from "../shared/http.js";
import { listAll, page, richText } from "./api.js";

/** A new page takes a while to show in Notion's search. */
const INDEX_SECONDS = 20;

/** The variable that holds the ids of the pages that were there before the trial. */
export const EARLIER_PAGES = "NOTION_EARLIER_PAGES";

const withText = z.object({ rich_text: richText });

const block = z
  .looseObject({
    id: z.string(),
    type: z.string(),
    created_time: z.iso.datetime(),
    child_page: z.object({ title: z.string() }).optional(),
  })
  .transform((item) => ({
    id: item.id,
    createdAt: item.created_time,
    title: item.child_page?.title,
    text: withText.safeParse(item[item.type]).data?.rich_text ?? "",
  }));

type Block = z.infer<typeof block>;

const listBlocks = (network: Network, id: string): Promise<Block[]> =>
  listAll(network, { path: `/v1/blocks/${encodeURIComponent(id)}/children` }, block);

export const plainTitle = (title: string): string => title.trim().toLowerCase();

/** Their ids, oldest first. Times are to the minute, so of two as old the earlier in the list comes first. */
function withTitle(pages: Omit<Block, "text">[], wanted: string): string[] {
  return pages
    .filter(({ title }) => title !== undefined && plainTitle(title) === plainTitle(wanted))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt))
    .map(({ id }) => id);
}

export async function findUnderRoot(network: Network, title: string): Promise<string[]> {
  const address = network.env.NOTION_ROOT_PAGE?.trim().replaceAll("-", "") ?? "";
  const root = /[\da-f]{32}(?=\/?(?:[?#]|$))/i.exec(address)?.[0];
  return root ? withTitle(await listBlocks(network, root), title) : [];
}

export async function findAnywhere(network: Network, title: string): Promise<string[]> {
  const body = {
    query: title,
    filter: { property: "object", value: "page" },
    sort: { timestamp: "last_edited_time", direction: "ascending" },
  };
  const found = await listAll(network, { path: "/v1/search", body }, page);
  const kept = found.filter(({ isTrashed }) => !isTrashed);
  return withTitle(kept, title);
}

/** The root page's children are up to date at once, so the search and its wait are only for a page that is elsewhere. */
async function findNewest(network: Network, title: string): Promise<string | null> {
  const { env, signal } = network;
  const isNew = (id: string): boolean => !env[EARLIER_PAGES]?.includes(id);
  const child = (await findUnderRoot(network, title)).findLast(isNew);
  if (child) return child;
  await sleep((toNumber(env.NOTION_INDEX_SECONDS) ?? INDEX_SECONDS) * 1000, undefined, { signal });
  return (await findAnywhere(network, title)).findLast(isNew) ?? null;
}

export async function requirePage({ env, lookUp }: CheckContext, title: string): Promise<string> {
  const id = await lookUp("Notion page", title, (tools) => findNewest({ ...tools, env }, title));
  return id ?? wrong(`There is no ${env[EARLIER_PAGES] ? "new " : ""}Notion page titled ${preview(title)}.`);
}

/** The text of each of the page's own blocks that has any. */
export async function readLines(context: CheckContext, title: string): Promise<string[]> {
  const id = await requirePage(context, title);
  return context.lookUp("Notion text", id, async (tools) => {
    const blocks = await listBlocks({ ...tools, env: context.env }, id);
    return blocks.map(({ text }) => text).filter(Boolean);
  });
}

export const readText = async (context: CheckContext, title: string): Promise<string> =>
  (await readLines(context, title)).join("\n");

export const pageTitle = z.string().min(1).describe("The Notion page's title.");
