import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import which from "which";

import { alidade, project } from "#test/command.js";

const PATIENCE_MS = 60_000;

let browser;
beforeAll(async () => void (browser = await chromium.launch({ executablePath: await which("chromium") })));
afterAll(() => browser?.close());

/** A page of its own browser profile. The test fails if it throws, breaks its policy or asks another origin. */
export async function openPage(address) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", ({ message }) => complaints.push(message));
  page.on("console", (line) => line.text().startsWith("Failed to load resource") || complaints.push(line.text()));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) complaints.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(address);
  return page;
}

/** Runs the built `alidade serve` in a folder of `files`, and signs in by the link that it prints. */
export async function openDashboard(files = {}, flags = []) {
  const cwd = project(files);
  const server = alidade(["serve", "--port", "0", ...flags], { cwd });
  const stop = () => (server.child.kill("SIGINT"), server);
  onTestFinished(stop);
  const failed = server.then(({ stderr }) => [stderr]);
  const link = (await Promise.race([once(server.child.stdout, "data"), failed]))[0].trim();
  const { origin } = new URL(link);
  const page = await openPage(link);
  return {
    page,
    cwd,
    link,
    origin,
    stop,
    visit: (path) => page.goto(origin + path),
    run: async (...args) => (await alidade(["run", ...args, "--json"], { cwd })).json().runId,
    go: () => writeFileSync(join(cwd, "go"), ""),
  };
}

/** Expects something of an element's text, with white space made single, as soon as it holds. */
export function textOf(locator) {
  return eventually(async () => (await locator.innerText()).replace(/\s+/g, " ").trim());
}

export function eventually(read) {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const link = (within, name) => within.getByRole("link", { name, exact: true });
export const card = (within, name) => within.getByRole("region", { name, exact: true });

/** Presses a button that opens a form, fills in its fields by label, and confirms. */
export async function submit(page, opener, confirm, fields = {}) {
  await button(page, opener).click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label);
    await (value.option ? field.selectOption(value.option) : field.fill(value));
  }
  await button(dialog, confirm).click();
  await dialog.getByRole("alert").or(page.locator("body:not(:has(dialog))")).waitFor();
}
