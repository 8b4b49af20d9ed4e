import { alidade } from "#test/command.js";
import { expect, onTestFinished, test, vi } from "vitest";

import { startNotion } from "../stand-ins/notion.js";
import { writingProject } from "../support/writing-project.js";

const page = "$return -> get(content) -> array(0) -> get(text) -> json -> get(id)";
const cleanups = ["API-post-page", "API-retrieve-a-page"].map((tool) => ({
  tool,
  cleanup_func: "delete_page",
  cleanup_args: { page },
}));
const evaluators = [{ func: "raw", op: "notion.compare_page_text", value: "Hello", op_args: { page_title: "Notes" } }];

function post(page_id) {
  const runs = (content) => [{ type: "text", text: { content } }];
  const children = [{ type: "paragraph", paragraph: { rich_text: runs("Hello") } }];
  const properties = { title: { title: runs("Notes") } };
  return { call: "API-post-page", arguments: { parent: { page_id }, properties, children } };
}

/** The agent uses Notion's own server. */
async function setUp(turnsFor, benchmark) {
  const notion = await startNotion();
  onTestFinished(notion.close);
  const turns = turnsFor(notion);
  const cwd = writingProject({ server: "notion", config: notion.server, turns, cleanups, evaluators, benchmark });
  return { notion, run: (...args) => alidade(["run", "bench.yaml", "--json", ...args], { cwd, env: notion.env }) };
}

test("the page is graded and trashed; a refused call and an older page are left alone", async () => {
  const { notion, run } = await setUp(({ root, add }) => {
    const { id } = add("Diary", [], { createdAt: Date.now() - 120_000 });
    const read = { call: "API-retrieve-a-page", arguments: { page_id: id } };
    return [post(crypto.randomUUID()), post(root.id), read, { text: "Done." }];
  });
  const { json, stderr } = await run();
  expect(json().summary).toMatchObject({ passed: 1 });
  expect(stderr).not.toContain("left behind");
  expect(notion.titles()).toEqual(["Diary"]);
});

test("a page that was there before the trial is not graded as the agent's", async () => {
  const { notion, run } = await setUp(() => [{ text: "Done." }]);
  notion.add("Notes", ["Hello"]);
  notion.add("Notes", ["Hello"], { parent: null });
  const checks = [{ status: "failed", reason: 'There is no new Notion page titled "Notes".' }];
  expect((await run()).json().trials).toMatchObject([{ checks }]);
  expect(notion.titles()).toEqual(["Notes", "Notes"]);
});

test("cleanup follows Ctrl-C", async () => {
  const { notion, run } = await setUp(({ root }) => [post(root.id), { text: "Done.", delay: 600 }]);
  const running = run();
  await vi.waitUntil(() => notion.titles().length, { timeout: 60_000 });
  running.child.kill("SIGINT");
  expect((await running).status).toBe(130);
  expect(notion.titles()).toEqual([]);
});

test("a resume trashes the page of a trial that crashed", async () => {
  // The second call's intent is committed before it is sent, and the first call's result with it.
  const { notion, run } = await setUp(({ root }) => [post(root.id), post("crash-here"), { text: "Done." }]);
  const running = run();
  notion.intercept = async ({ body }) => {
    if (body.parent?.page_id !== "crash-here") return;
    running.child.kill("SIGKILL");
    await running;
  };
  await running;
  expect(notion.titles()).toEqual(["Notes"]);
  const { json, stderr } = await run("--resume", "last");
  expect(json().summary).toMatchObject({ passed: 1 });
  expect(stderr).toContain("Nobody knows whether notion.API-post-page");
  expect(notion.titles()).toEqual([]);
});
