import { execSync, spawn } from "node:child_process";
import { once } from "node:events";

import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";

import { repositoryPath } from "#test/command.js";

let server, browser, page;
const complaints = [];

beforeAll(async () => {
  server = spawn(process.execPath, ["--import", "tsx", "examples/playground/serve.ts"], {
    cwd: repositoryPath(),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [address] = await once(server.stdout, "data");
  const executablePath = execSync("command -v chromium || command -v chromium-browser").toString().trim();
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(address.toString().trim());
});

afterAll(async () => {
  await browser?.close();
  server?.kill();
});

const shown = (id) => expect.poll(() => page.textContent(`#${id}`), { timeout: 60_000 });
const choose = (name) => page.getByRole("button", { name }).click();

test("the examples are graded in a worker", async () => {
  await shown("status").toBe("passed");
  await choose("A wrong answer");
  await shown("reason").toBe("Expected >= 4, but `get(rating)` gave 3.9 (value 2 of 3).");
  await choose("Tool order");
  await shown("values").toContain("details");
  await shown("status").toBe("passed");
  await choose("A host's own step");
  await shown("values").toBe('"aurora.example"');
  await choose("Two mistakes");
  await shown("problems").toMatch(/did you mean `hotels`[^]*`foreach` needs list, but gets number/);
  expect(page.workers()).toHaveLength(1);
});

test("typed text stays text, and a field that is not JSON is named", async () => {
  await choose("A wrong answer");
  await page.fill("[name=func]", "raw");
  await page.selectOption("[name=op]", "");
  await page.fill("[name=answer]", "<b id=markup>bold</b>");
  await shown("values").toBe('"<b id=markup>bold</b>"');
  expect(await page.locator("#markup").count()).toBe(0);
  await page.fill("[name=value]", "Paris");
  await shown("reason").toContain("The expected value must be JSON");
});

test("the page itself checks the pipeline as it is typed, and nothing breaks the policy", async () => {
  await choose("A wrong answer");
  await shown("type").toBe("number");
  await page.fill("[name=func]", "json -> keys");
  await shown("type").toBe("list of text");
  expect(complaints).toEqual([]);
});

test("the policy forbids code generation in the page and in the worker", async () => {
  // The timer leaves the debugger's call, which is exempt.
  const probe = `new Promise((resolve) => setTimeout(() => {
    try { resolve(Function("return 1")()); } catch (error) { resolve(error.name); }
  }))`;
  expect(await page.evaluate(probe)).toBe("EvalError");
  expect(await page.workers()[0].evaluate(probe)).toBe("EvalError");
});
