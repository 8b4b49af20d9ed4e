import { readFileSync } from "node:fs";

import { expect, test } from "vitest";

import { benchFiles, MARKUP, specOf, YES } from "./bench-files.js";
import { button, card, eventually, link, openDashboard, submit, textOf } from "./browser.js";

const no = (match) => ({ match, turns: [{ text: "no" }] });

test("a run's scores lead to its trials, which are filtered, scrolled and walked by keyboard", async () => {
  const rules = [{ match: "Is 1 ", turns: [{ error: "bad-request" }] }, no("0 even"), YES];
  const { page, run } = await openDashboard(benchFiles(600, { "bench.yaml": specOf(rules) }));
  await textOf(page.getByRole("main")).toContain("No runs yet");
  const id = await run("bench.yaml");
  await page.getByRole("link", { name: id }).click();

  await textOf(page.getByRole("main")).toMatch(/Task success 89\.8%.*539 passed, 60 failed, 1 errored/);
  await page.getByRole("img", { name: /^even: 80%.*per trial/ }).waitFor();
  await card(page, "Success by category")
    .getByRole("link", { name: /even: 80%, 95% interval/ })
    .click();
  const count = page.getByRole("search").getByRole("status");
  const rows = card(page, "Trials").getByRole("link");
  await textOf(count).toBe("300 of 600");
  await button(page, "failed").click();
  await page.keyboard.press("/");
  await page.keyboard.type("#1");
  await textOf(count).toBe("11 of 600");
  await page.reload();
  await textOf(count).toBe("11 of 600");

  for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
  await textOf(page.getByRole("main")).toMatch(/tasks\.jsonl#100 failed.* 2 of 11 /);
  await textOf(card(page, "Checks")).toContain('got "no" expected "yes"');
  await page.keyboard.press("j");
  await textOf(page.getByRole("heading", { level: 1 })).toBe("tasks.jsonl#110");
  await page.keyboard.press("u");
  await button(page, "errored").click();
  await link(page, "Clear the filters").click();
  await textOf(count).toBe("600 trials");

  await textOf(rows.first()).toMatch(/^errored tasks\.jsonl#1 odd .*bad-request/);
  await card(page, "Trials").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await textOf(rows.last()).toContain("tasks.jsonl#600");
  expect(await rows.count()).toBeLessThan(60);
  await rows.last().click();
  await card(page, "Checks").waitFor();
  await page.goBack();
  await textOf(rows.last()).toContain("tasks.jsonl#600");
});

test("a trial shows parallel calls, images and checks, with markup as text, in any theme and width", async () => {
  const turns = [{ calls: [{ call: "slow" }, { call: "photo" }], reasoning: MARKUP }, { text: MARKUP }];
  const files = benchFiles(2, { "bench.yaml": specOf([{ match: "odd", turns }, YES]) });
  const { page, run, visit } = await openDashboard(files);
  const id = await run("bench.yaml");
  await visit("/runs/last/trials");
  await page.getByRole("link", { name: "tasks.jsonl#1" }).click();
  expect(page.url()).toContain(`/runs/${id}/trials/`);

  await textOf(card(page, "Answer")).toBe(`Answer ${MARKUP}`);
  await textOf(card(page, "Transcript")).toContain(`sent {} result ${MARKUP}`);
  const images = page.getByRole("main").locator("img");
  await eventually(() => images.evaluateAll((all) => all.map((image) => [image.alt, image.naturalWidth]))).toEqual([
    ["An image from lab.photo", 1],
  ]);
  const bars = await card(page, "Timeline").locator(".tool .track > span").all();
  const [first, second] = await Promise.all(bars.map((bar) => bar.boundingBox()));
  expect(second.x).toBeLessThan(first.x + first.width);
  await page.getByLabel("Find in the transcript").fill("lab.photo");
  await eventually(() => card(page, "Transcript").getByRole("listitem").count()).toBe(1);
  await button(page, "Next trial").click();
  await textOf(card(page, "Checks")).toContain('passed raw = got "yes" expected "yes"');

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.keyboard.press("t");
  await page.reload();
  await button(page, "Theme: dark").waitFor();
  expect(await background()).not.toBe(light);

  await page.setViewportSize({ width: 375, height: 700 });
  const paths = {
    [new URL(page.url()).pathname]: "Transcript",
    "/": id,
    [`/runs/${id}`]: "Task success",
    [`/runs/${id}/trials`]: "#2",
    [`/runs/${id}/inputs`]: "function-call",
    "/leaderboard": "solver",
    [`/compare?a=${id}&b=${id}`]: "No task flipped",
    "/folder": "Compiles",
    "/chat": "Ask solver",
    "/settings": "Tokens",
  };
  for (const [path, text] of Object.entries(paths)) {
    await visit(path);
    await textOf(page.getByRole("main")).toContain(text);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(375);
  }
});

test("two runs are ranked, compared task by task, reported and deleted", async () => {
  const specs = {
    "old.yaml": specOf([no("even"), YES], { agent: "old" }),
    "new.yaml": specOf([no("Is 3 "), YES], { agent: "new" }),
  };
  const { page, run, visit } = await openDashboard(benchFiles(30, specs));
  const [before, after] = [await run("old.yaml"), await run("new.yaml")];
  await page.keyboard.press("2");
  await textOf(page.getByRole("table").first()).toMatch(/ 1 new .* 96\.7% .* 2 old .* 50% /);

  await page.keyboard.press("1");
  for (const id of [after, before]) await page.getByLabel(`Choose ${id} to compare`).check();
  await button(page, "Compare").click();
  await textOf(page.getByRole("main")).toMatch(/\+46\.7 points.*15 better, 1 worse.*B is better than A/);
  await button(page, "worse").click();
  await textOf(card(page, "Trial of A")).toContain("passed tasks.jsonl#3 Question Is 3 odd? Answer yes");
  await textOf(card(page, "Trial of B")).toContain("failed tasks.jsonl#3 Question Is 3 odd? Answer no");
  await button(page, "Swap").click();
  await textOf(card(page, "Verdict")).toContain("B is worse than A");

  await visit(`/runs/${before}`);
  const download = page.waitForEvent("download");
  await submit(page, "Report", "Download", { Format: { option: "json" } });
  expect(JSON.parse(readFileSync(await (await download).path(), "utf8")).trials).toHaveLength(30);
  await submit(page, "Delete the run", "Delete");
  await textOf(page.getByRole("main")).toMatch(/^Runs 1 run /);
  await visit(`/runs/${before}`);
  await textOf(page.getByRole("alert")).toContain(before);
  await visit("/nowhere");
  await textOf(page.getByRole("main")).toContain("There is no such page");
});
