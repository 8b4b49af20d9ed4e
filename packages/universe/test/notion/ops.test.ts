import { beforeAll, expect, onTestFinished, test } from "vitest";

import { startNotion } from "../stand-ins/notion.js";
import { grade, gradeAll } from "../support/grade.js";
import { compareWithOracle, oracleBin } from "../support/oracle.js";

beforeAll(oracleBin);

async function world() {
  const notion = await startNotion();
  onTestFinished(notion.close);
  return notion;
}

const check = (op, op_args, value) => ({ func: "raw", op: `notion.${op}`, op_args, value, answer: "Done." });
const says = (page_title, value) => check("compare_page_text", { page_title }, value);

const home = (name, postcode, km) => ({
  "Apartment Name": name,
  "Singapore Postcode": postcode,
  "Distance to Suntec City (in km)": km,
});
const [north, south] = [home("North", "111", 10), home("South", "222", 2)];

test("each op agrees with MCP-Universe's, except at its defects", async () => {
  const notion = await world();
  let count = 0;
  function on(lines, op, value, status, defect) {
    const page_title = notion.add(`Page${count++}`, lines).title;
    return {
      ...check(op, { page_title, ...(op.includes("place") && { place: "Suntec City" }) }, value),
      status,
      defect,
    };
  }
  const text = (lines, ...rest) => on(lines, "compare_page_text", ...rest);
  const blocks = (lines, ...rest) => on(lines, "compare_block_content_no_order", ["a", "b"], ...rest);
  const homes = (list, ...rest) =>
    on(
      JSON.stringify(list, null, 1).split("\n"),
      "check_postcode_distance_to_place_in_notion_page",
      [north, south],
      ...rest,
    );
  const long = Array.from({ length: 150 }, (_, index) => `Line ${index}`);
  notion.add("Travel notes", ["Hello"]);
  notion.add("Elsewhere", ["Hello"], { parent: null });
  notion.add("Discarded", ["Hello"], { isTrashed: true });
  const cases = [
    text([" HELLO", [], "world "], "Hello\nWorld", "passed"),
    text(["Hello"], "Hello world", "failed"),
    text([], "Hello", "failed"),
    text([["Name: ", "Ada"]], "Name: Ada", "passed", "N2"),
    text(long, long.join("\n"), "passed", "N2"),
    { ...says("Elsewhere", "Hello"), status: "passed" },
    { ...says("Discarded", "Hello"), status: "failed" },
    { ...says("Meeting notes", "Hello"), status: "failed", defect: "N1" },

    blocks(["b", "a"], "passed"),
    blocks(["a"], "failed"),
    blocks(["a", "B"], "failed"),
    blocks(["a", "b", "c"], "failed"),
    blocks(["a", "a"], "failed", "N3"),

    homes([south, home("North", "111", 11.1)], "passed"),
    homes([south, home("North", "111", 11.2)], "failed"),
    homes([south, home("North", 111, 10)], "failed"),
    homes([south, home("North", "111", "10")], "failed"),
    homes([south], "failed"),
    homes(south, "failed"),
    homes([south, south], "failed", "N3"),

    { ...check("search_page", "Travel notes"), status: "passed" },
    { ...check("search_page", "Travel"), status: "failed" },
  ];
  expect(await compareWithOracle("notion", cases, notion)).toEqual({
    ops: 4,
    cases: 22,
    agreements: 17,
    differences: 5,
  });
});

test("the newest page under the root is graded, without the search", async () => {
  const notion = await world();
  notion.add("Notes", ["New"]);
  notion.add("Notes", ["Old"], { createdAt: Date.now() - 600_000 });
  const NOTION_ROOT_PAGE = `https://www.notion.so/Bad-cafe-${notion.root.id.replaceAll("-", "")}?pvs=4`;
  const env = { ...notion.env, NOTION_ROOT_PAGE };
  expect(await grade(says("Notes", "New"), { env })).toMatchObject({ status: "passed" });
  expect(notion.requests.map(({ path }) => path)).not.toContain("/v1/search");
});

test("an outage, or a root page that the integration cannot see, is errored", async () => {
  const notion = await world();
  const env = { ...notion.env, NOTION_ROOT_PAGE: crypto.randomUUID() };
  expect(await grade(says("Notes", "New"), { env })).toMatchObject({ status: "errored" });
  notion.outage = 503;
  expect(await gradeAll([says("Notes", "New")], notion)).toMatchObject([{ status: "errored" }]);
});
