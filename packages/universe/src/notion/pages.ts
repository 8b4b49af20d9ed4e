import { setTimeout as sleep } from "node:timers/promises";

import { type CheckContext, z } from "@alidade/core";
import { preview } from "@alidade/dsl";
import type { Needs } from "@alidade/dsl/spec";

import { toNumber, wrong } from "../shared/answers.js";
import type { Network } from "../shared/http.js";
import { listAll, NEEDS_KEY, page, richText } from "./api.js";

/** A new page takes a while to show in Notion's search. */
const INDEX_SECONDS = 20;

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

const plain = (title: string): string => title.trim().toLowerCase();

/** Times are to the minute, so of two as new the later in the list wins. */
function newestWithTitle(pages: Omit<Block, "text">[], wanted: string): string | undefined {
  const namesakes = pages.filter(({ title }) => title !== undefined && plain(title) === plain(wanted));
  return namesakes.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)).at(-1)?.id;
}

/** The root page's children are up to date at once, so the search and its wait are only for a page that is elsewhere. */
async function searchFor(network: Network, title: string): Promise<string | undefined> {
  const { env, signal } = network;
  const root = /[\da-f]{32}(?=\/?(?:[?#]|$))/i.exec(env.NOTION_ROOT_PAGE?.trim().replaceAll("-", "") ?? "")?.[0];
  const child = root && newestWithTitle(await listBlocks(network, root), title);
  if (child) return child;
  await sleep((toNumber(env.NOTION_INDEX_SECONDS) ?? INDEX_SECONDS) * 1000, undefined, { signal });
  const body = {
    query: title,
    filter: { property: "object", value: "page" },
    sort: { timestamp: "last_edited_time", direction: "ascending" },
  };
  const found = await listAll(network, { path: "/v1/search", body }, page);
  return newestWithTitle(
    found.filter(({ isTrashed }) => !isTrashed),
    title,
  );
}

export async function requirePage({ env, lookUp }: CheckContext, title: string): Promise<string> {
  const id = await lookUp("Notion page", title, async (tools) => (await searchFor({ ...tools, env }, title)) ?? null);
  return id ?? wrong(`There is no Notion page titled ${preview(title)}.`);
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

/** Trials that are graded on one title never overlap, whatever the `notion` server's isolation. */
export const needsPage = (title: string): Needs => ({ ...NEEDS_KEY, locks: [`notion:${plain(title)}`] });
