import { defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";
import type { Needs, Task } from "@alidade/dsl/spec";

import { jsonIn, PASSED, wrong } from "../shared/answers.js";
import { needsPage } from "./earlier-pages.js";
import { pageTitle, readLines, readText, requirePage } from "./pages.js";

const titled = z.object({ page_title: pageTitle });
const needs = ({ page_title }: z.infer<typeof titled>, task: Pick<Task, "cleanups">): Needs =>
  needsPage(page_title, task);

/** Each item on the page uses up one expected item, so that none can stand in for another. */
function requireOneToOne<Item, Wanted>(items: Item[], expected: Wanted[], fits: (a: Item, b: Wanted) => boolean): void {
  const left = [...expected];
  for (const item of items) {
    const index = left.findIndex((wanted) => fits(item, wanted));
    if (index < 0) wrong(`The page has ${preview(item)}, which is wrong or repeated.`);
    left.splice(index, 1);
  }
  if (left.length) wrong(`The page lacks ${preview(left[0])}.`);
}

const comparePageText = defineOp({
  name: "notion.compare_page_text",
  description: "The page's text, one line for each block, equals `value`, apart from case and space at either end.",
  expected: z.string().min(1),
  args: titled,
  needs,
  async run(_, context) {
    const text = await readText(context, context.args.page_title);
    const isSame = text.trim().toLowerCase() === context.expected.trim().toLowerCase();
    return isSame ? PASSED : wrong(`The page says ${preview(text)}.`);
  },
});

const compareBlocks = defineOp({
  name: "notion.compare_block_content_no_order",
  description: "The page's blocks are exactly the texts in `value`, in any order.",
  expected: z.array(z.string()).min(1),
  args: titled,
  needs,
  async run(_, context) {
    requireOneToOne(await readLines(context, context.args.page_title), context.expected, (a, b) => a === b);
    return PASSED;
  },
});

const DISTANCE = "Distance to Suntec City (in km)";
const apartment = z.object({ "Apartment Name": z.string(), "Singapore Postcode": z.string(), [DISTANCE]: z.number() });

function isSameApartment(item: unknown, wanted: z.infer<typeof apartment>): boolean {
  const given = apartment.safeParse(item).data;
  return (
    given?.["Apartment Name"] === wanted["Apartment Name"] &&
    given["Singapore Postcode"] === wanted["Singapore Postcode"] &&
    Math.abs(given[DISTANCE] - wanted[DISTANCE]) <= 0.1 * Math.max(given[DISTANCE], wanted[DISTANCE])
  );
}

function readList(text: string): unknown[] {
  const list = jsonIn(text.replaceAll("\n", ""), "The page");
  return Array.isArray(list) ? list : wrong("The page must hold a JSON list.");
}

const checkApartments = defineOp({
  name: "notion.check_postcode_distance_to_place_in_notion_page",
  description: "The page is a JSON list of the apartments in `value`, each distance within 10%.",
  expected: z.array(apartment).min(1),
  args: titled.extend({ place: z.string().optional().describe("Not used.") }),
  needs,
  async run(_, context) {
    requireOneToOne(readList(await readText(context, context.args.page_title)), context.expected, isSameApartment);
    return PASSED;
  },
});

const searchPage = defineOp({
  name: "notion.search_page",
  description: "A page has the title that `op_args` gives.",
  args: pageTitle,
  needs: needsPage,
  async run(_, context) {
    await requirePage(context, context.args);
    return PASSED;
  },
});

export const ops: readonly Op[] = [comparePageText, compareBlocks, checkApartments, searchPage];
