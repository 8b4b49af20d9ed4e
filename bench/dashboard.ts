// Times the dashboard's list of trials in Chromium: npm run build && npx tsx bench/dashboard.ts [trials]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { openStore } from "@alidade/core";
import { formatCount } from "@alidade/core/reports";
import { startServer } from "@alidade/web";
import { chromium } from "playwright-core";
import which from "which";

import { appendRun } from "./stored-run.js";

const FRAMES = 300;
const PIXELS_PER_FRAME = 100;

/** Runs in the page, and gives the time between frames. */
const SCROLL = `(async () => {
  const list = document.querySelector(".trial-list");
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < ${FRAMES}; ) {
    list.scrollTop += ${PIXELS_PER_FRAME};
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps.sort((a, b) => a - b);
})()`;

const trials = Number(process.argv[2] ?? 10_000);
const folder = mkdtempSync(join(tmpdir(), "alidade-bench-"));
const store = await openStore(join(folder, "bench.db"));
await appendRun(store, "bench", trials);
await store.close();

const server = await startServer({ store: join(folder, "bench.db"), cwd: folder, port: 0 });
const browser = await chromium.launch({ executablePath: await which("chromium") });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });

async function metric(wanted: string): Promise<number> {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === wanted)?.value ?? NaN;
}

/** Does something, and waits until the page shows `text`. */
async function measure(name: string, work: () => Promise<unknown>, text = ""): Promise<void> {
  const [busyBefore, startedAt] = [await metric("TaskDuration"), performance.now()];
  await work();
  await page.evaluate(`(async () => {
    while (!document.body.textContent.includes(${JSON.stringify(text)})) await new Promise(requestAnimationFrame);
  })()`);
  const figures = [performance.now() - startedAt, ((await metric("TaskDuration")) - busyBefore) * 1000];
  console.log(`| ${name} | ${figures.map(Math.round).join(" | ")} |`);
}

try {
  let gaps: number[] = [];
  console.log(`| ${trials} trials | Wall ms | Page's CPU ms |\n| --- | --- | --- |`);
  await measure(
    "open the list",
    () => page.goto(`${server.url}/runs/bench/trials#token=${server.token}`),
    "tasks.jsonl#1",
  );
  await measure(`scroll for ${FRAMES} frames`, async () => (gaps = await page.evaluate<number[]>(SCROLL)));
  await measure(
    "jump to the end",
    () => page.evaluate(`document.querySelector(".trial-list").scrollTop = 1e9`),
    `tasks.jsonl#${trials}`,
  );
  const elements = await page.evaluate<number>(`document.querySelectorAll("*").length`);
  await measure(
    "filter by status",
    () => page.click(".segments :nth-child(3)"),
    `${formatCount(Math.ceil(trials / 3))} of `,
  );
  await measure("search", () => page.fill("[type=search]", "#778"), "tasks.jsonl#778");
  await measure("open a trial", () => page.click(".trial-list a"), "Transcript");
  const [median, slow] = [0.5, 0.99].map((share) => gaps[Math.floor(share * FRAMES)]?.toFixed(1));
  const heap = Math.round((await metric("JSHeapUsedSize")) / 2 ** 20);
  console.log(
    `\nBetween frames: median ${median} ms, 99th percentile ${slow} ms. ${elements} elements, ${heap} MB of heap.`,
  );
} finally {
  await browser.close();
  await server.close();
  rmSync(folder, { recursive: true });
}
