// Takes the pictures in docs/images again: npm run build && npm run screenshots. It needs chromium on the PATH.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

import { startServer } from "@alidade/web";
import { chromium } from "playwright-core";
import which from "which";

import { depotFiles } from "./depots.js";

const cwd = mkdtempSync(join(tmpdir(), "alidade-screenshots-"));
for (const [path, text] of Object.entries(depotFiles(resolve("examples/agents/depots.mjs")))) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}
const command = [resolve("packages/cli/bin/alidade.js"), "run", "depots.yaml", "--concurrency", "12"];
execFileSync(process.execPath, command, { cwd, env: { ...process.env, LOOK_UP_MS: "300" }, stdio: "ignore" });

const server = await startServer({ cwd, port: 0 });
const browser = await chromium.launch({ executablePath: await which("chromium") });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 830 }, locale: "en-GB" });
  await page.goto(`${server.url}/runs/last#token=${server.token}`);
  await page.getByRole("region", { name: "Cost against score" }).waitFor();
  await page.evaluate("document.fonts.ready");
  await page.screenshot({ path: "docs/images/dashboard-run.png" });

  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${server.url}/runs/last/trials?agent=wide&status=failed&text=totals`);
  await page.getByRole("region", { name: "Trials" }).getByRole("link").first().click();
  await page.getByRole("region", { name: "Timeline" }).waitFor();
  await page.getByText(/^1 of \d+$/).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "docs/images/dashboard-trial.png" });
} finally {
  await browser.close();
  await server.close();
  rmSync(cwd, { recursive: true });
}
