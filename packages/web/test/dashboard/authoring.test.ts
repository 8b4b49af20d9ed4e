import { expect, test } from "vitest";

import { benchFiles, specOf, YES } from "./bench-files.js";
import { button, card, eventually, link, openDashboard, openPage, submit, textOf } from "./browser.js";

const editorOf = (page) => page.getByRole("textbox", { name: /^Text of/ });

async function append(page, text) {
  await editorOf(page).press("Control+End");
  await page.keyboard.insertText(text);
}

test("a project is edited with live diagnostics, saved, released and run", async () => {
  const { page } = await openDashboard();
  await link(page, "Specs").click();
  await submit(page, "New project", "Create", { Name: "sums" });
  await textOf(page.getByRole("main")).toContain("Compiles 1 task");

  await append(
    page,
    "---\nkind: workflow\nspec: { name: relay, type: chain, config: { agents: [assistant, asistant] } }",
  );
  await textOf(page.getByRole("list", { name: "Problems" })).toMatch(/asistant.*assistant.*benchmark\.yaml:27:/);
  await textOf(page.locator(".cm-lintRange-error")).toBe("asistant");
  expect(await button(page, "Run").isDisabled()).toBe(true);
  await page.reload();
  await button(page, "Fix").click();
  await page.getByLabel("Agent").selectOption({ label: "relay (chain)" });
  await eventually(() => card(page, "Graph").locator("g.agent").count()).toBe(2);
  await card(page, "Graph").locator("g.agent").last().click();
  await textOf(page.locator(".cm-activeLine")).toContain("name: relay");
  await page.keyboard.press("Control+s");
  await button(page, "Saved").waitFor();

  await link(page, "Releases").click();
  await submit(page, "Tag a release", "Tag", { Tag: "v1" });
  await link(page, "Editor").click();
  await button(page, "Upload files").click();
  const task =
    'question: What is 17 times 24?\r\nevaluators: [{ func: json -> get(product), op: "=", value: 408 }]\r\n';
  await page
    .getByRole("dialog")
    .getByLabel("Files", { exact: true })
    .setInputFiles({ name: "more.yaml", mimeType: "text/yaml", buffer: Buffer.from(task) });
  await page.getByLabel("Into the folder").fill("tasks");
  await button(page, "Upload").click();
  await textOf(page.getByRole("main")).toContain("Compiles benchmark.yaml, 2 tasks");
  await button(page, "Saved").waitFor();
  await submit(page, "Run", "Start");
  await textOf(card(page, "Run")).toMatch(/^finished .*50% 2 \/ 2$/);

  await link(page, "Releases").click();
  await link(page, "v1").click();
  await textOf(page.getByRole("main")).toMatch(/This is release v1.*Compiles 1 task/);
  await submit(page, "Run", "Start");
  await textOf(card(page, "Run")).toMatch(/^finished .*100% 1 \/ 1$/);
});

test("a save never silently overwrites someone else's, edits can be discarded, and a new spec is checked unsaved", async () => {
  const { page, link: signIn, origin } = await openDashboard();
  await link(page, "Specs").click();
  await submit(page, "New project", "Create", { Name: "sums" });
  await append(page, "# mine");

  const other = await openPage(signIn);
  await other.goto(`${origin}/projects/sums`);
  await append(other, "# theirs");
  await button(other, "Save").click();
  await button(other, "Saved").waitFor();

  await button(page, "Save").click();
  await button(page, "overwrite it").waitFor();
  await textOf(editorOf(page)).toContain("# mine");
  await submit(page, "Discard the edits", "Discard");
  await textOf(editorOf(page)).toMatch(/# theirs$/);

  await submit(page, "New file", "Create", { Path: "second.yaml" });
  await textOf(page.getByRole("main")).toContain("Compiles benchmark.yaml");
  await append(page, "kind: llm\nspec: { name: model, type: scriptd }");
  await textOf(page.getByRole("main")).toContain("1 error in second.yaml");
});

test("a run is followed live, cancelled and resumed", async () => {
  const waits = { match: "even", turns: [{ call: "wait" }, { text: "yes" }] };
  const { page, go } = await openDashboard(benchFiles(4, { "bench.yaml": specOf([waits, YES]) }));
  await link(page, "New run").click();
  await link(page, "bench.yaml").click();
  await submit(page, "Run", "Start", { "Trials at once": "4" });
  await textOf(card(page, "Run")).toMatch(/^running .*2 \/ 4$/);
  await button(page, "Cancel run").click();
  await textOf(card(page, "Run")).toMatch(/^interrupted /);
  await submit(page, "Resume", "Resume");
  await textOf(card(page, "Run")).toMatch(/^running /);

  await page.route("**/events?*", (route) => route.abort());
  await link(page, "Open the run").click();
  await textOf(card(page, "Progress")).toContain("The connection was lost");
  await page.unrouteAll();
  await textOf(page.getByRole("main")).toContain("2 passed, 0 failed");
  await link(card(page, "Progress"), "tasks.jsonl#2").click();
  await textOf(page.getByRole("main")).toMatch(/tasks\.jsonl#2 running.*Calls lab__wait/);
  await page.goBack();
  await card(page, "Progress").waitFor();
  go();
  await textOf(page.getByRole("main")).toMatch(/quiz finished.*4 passed, 0 failed/);
});

test("a chat streams, can be stopped, remembers, and shows tool calls", async () => {
  const rules = [{ turns: [{ call: "photo" }, { text: "Here it is." }] }];
  const specs = { "halting.yaml": specOf(undefined, { type: "halting" }), "tools.yaml": specOf(rules) };
  const { page, go } = await openDashboard(benchFiles(1, specs));
  const log = page.getByRole("log");
  const ask = async (question) => {
    await button(page, "Send").waitFor();
    await page.getByLabel("Question").fill(question);
    await page.keyboard.press("Enter");
  };
  await link(page, "Chat").click();
  await ask("One?");
  await textOf(log).toContain("Question 1 of this chat");
  expect(await log.innerText()).not.toContain("a second");
  await button(page, "Stop").click();
  await textOf(log).toContain("Stopped.");
  await ask("One again?");
  await textOf(log).toMatch(/One again\?[^]*Question 1 of this chat/);
  go();
  await textOf(log).toContain("Question 1 of this chat has a first half, and a second.");
  await ask("Two?");
  await textOf(log).toContain("Question 2 of this chat has a first half, and a second.");

  await page.getByLabel("Spec").selectOption({ label: "tools.yaml" });
  await textOf(log).toMatch(/^Ask solver/);
  await ask("A photo?");
  await textOf(log).toContain("Here it is.");
  await log.getByText("1 step").click();
  await log.getByRole("img", { name: "An image from lab.photo" }).waitFor();
});
