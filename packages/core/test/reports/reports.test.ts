import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";

import { formatCost, formatDuration, formatPercent, REPORT_FORMATS, writeReport } from "@alidade/core/reports";
import { project } from "#test/command.js";

import { collect } from "#test/waiting.js";
import { runStart, trial } from "../store/journal.js";
import { open } from "../store/open.js";
import { trialEvents } from "./sample.js";

const MARKUP = '</script></pre><img src=x onerror="document.title=1"> & ]]> <!-- | [a](b) `c` *d*';
const finished = { type: "run.end", at: 20_000, status: "finished" };

async function report(format, trials, { text, end = finished, ...header } = {}) {
  const store = await open();
  const events = trials.flatMap((each) => trialEvents(each, text));
  await store.append("r1", [runStart({ planned: trials.length, ...header }), ...events, end]);
  return (await collect(writeReport(store, "last", format))).join("");
}

const tenTrials = [..."ppppppffee"].map((letter, at) => trial(at, { p: "passed", f: "failed", e: "errored" }[letter]));

/** Python's parsers are the independent readers. */
const python = (program, input) => JSON.parse(execFileSync("python3", ["-c", program], { input, encoding: "utf8" }));
const readCsv = (text) =>
  python(
    "import csv,io,json,sys;print(json.dumps(list(csv.DictReader(io.TextIOWrapper(sys.stdin.buffer,'utf-8-sig',newline='')))))",
    text,
  );
const readXml = (text) =>
  python(
    "import json,sys,xml.etree.ElementTree as E;print(json.dumps([{**e.attrib,'tag':e.tag,'text':e.text} for e in E.parse(sys.stdin.buffer).iter()]))",
    text,
  );

test("Markdown labels both rates and says how categories weigh (known failure 33) (known failure 35)", async () => {
  const text = await report("md", tenTrials, { notes: ["Replies are scripted."] });
  expect(text).toContain("| Task success | 60% | 95% interval 31.3% to 83.2% |");
  expect(text).toContain("| Success without errored trials | 75% | passed ÷ (passed + failed), 6 of 8 |");
  expect(text).toContain("| Mean check score | 60% |");
  expect(text).toContain("weighs as much as it has trials");
  expect(text).toContain("> **Note:** Replies are scripted.");
  expect(text).toContain("| tasks/6.json | 1 | 0 of 1 | 2 | answer 6 | raw: got 1, expected 2 |");
});

test("Markdown keeps an answer as text in one cell", async () => {
  const text = await report("md", [trial(0, "passed", { answer: "a|b\n<b> [c](d) _e_ f_g \x1b[0m", cost: null })]);
  expect(text).toContain(String.raw`| a\|b \<b> \[c\](d) \_e\_ f_g �\[0m |`);
  expect(text).toContain("| Cost | unknown |");
});

test("JSON holds every trial exactly, with the statistics", async () => {
  const trials = Array.from({ length: 300 }, (_, at) => trial(at, "passed", { answer: "\0\ud800" }));
  const document = JSON.parse(await report("json", trials));
  expect(document).toMatchObject({
    runId: "r1",
    summary: { passed: 300 },
    statistics: { overall: { successRate: 1 } },
  });
  expect(document.trials).toEqual(trials);
});

test("CSV keeps answers whole and formulas inert", async () => {
  const plain = ['a,"b"\r\nc', "-4.5", "Zürich 😀", "a;=1"];
  const formulas = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t1"];
  const trials = [...plain, ...formulas].map((answer, at) => trial(at, "passed", { answer, cost: at ? 0 : null }));
  const rows = readCsv(await report("csv", trials));
  expect(rows.map(({ answer }) => answer)).toEqual([...plain, ...formulas.map((formula) => `'${formula}`)]);
  expect(rows.slice(0, 2)).toMatchObject([{ run: "r1", task: "tasks/0.json", cost_usd: "" }, { cost_usd: "0" }]);
});

test("JUnit tells failures from errors and is well formed whatever was said", async () => {
  const odd = trial(10, "passed", { benchmark: MARKUP, answer: `${MARKUP}\0\ud800` });
  const elements = readXml(await report("junit", [...tenTrials, odd]));
  const all = (tag) => elements.filter((element) => element.tag === tag);
  expect(elements[0]).toMatchObject({ tag: "testsuites", tests: "11", failures: "2", errors: "2", time: "16.5" });
  expect(all("testsuite").map(({ name }) => name)).toEqual(["bench", MARKUP]);
  expect([all("testcase"), all("failure"), all("error")].map(({ length }) => length)).toEqual([11, 2, 2]);
  expect(all("system-out").at(-1).text).toBe(`${MARKUP}��`);
});

test("a run that stopped early says so, and is not green", async () => {
  const options = {
    planned: 5,
    end: { ...finished, status: "stopped", error: { code: "budget", message: "No money." } },
  };
  const sentence = "This run stopped early: 1 of 5 trials have a result. No money.";
  for (const format of ["md", "html"]) expect(await report(format, [trial(0)], options)).toContain(sentence);
  const elements = readXml(await report("junit", [trial(0)], options));
  expect([elements[0].errors, elements.at(-1).message]).toEqual(["1", sentence]);
});

test.each(REPORT_FORMATS)("%s reports a run without trials", async (format) => {
  expect(await report(format, [])).not.toMatch(/NaN|Infinity|undefined|^$/);
});

test("a wrong format or run is refused", async () => {
  const store = await open();
  await expect(collect(writeReport(store, "last", "pdf"))).rejects.toThrow("Use one of md, html, json, junit, csv");
  await expect(collect(writeReport(store, "nope", "csv"))).rejects.toMatchObject({ code: "unknown-run" });
});

test("rounding never hides a failure or a cost", () => {
  expect([0, 0.00001, 0.6, 2 / 3, 0.99999, 1].map(formatPercent)).toEqual([
    "0%",
    "<0.1%",
    "60%",
    "66.7%",
    ">99.9%",
    "100%",
  ]);
  expect([null, 0, 0.000012, 0.5, 12.345].map(formatCost)).toEqual([
    "unknown",
    "$0.00",
    "$0.000012",
    "$0.50",
    "$12.35",
  ]);
  expect([0.2, 999.7, 59_990, 3_720_000].map(formatDuration)).toEqual(["0 ms", "1.0 s", "1 min 0 s", "1 h 2 min"]);
});

describe("HTML in Chromium", () => {
  let browser;
  beforeAll(async () => {
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    });
  });
  afterAll(() => browser.close());

  async function visit(html) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const problems = [];
    const url = pathToFileURL(join(project({ "report.html": html }), "report.html")).href;
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url() !== url && problems.push(request.url()));
    await page.goto(url);
    return { page, problems };
  }

  test("trials are paged, filtered and opened, under the page's own policy", async () => {
    const trials = Array.from({ length: 120 }, (_, at) =>
      trial(at, at % 4 ? "passed" : "failed", { category: `c${at % 3}` }),
    );
    const { page, problems } = await visit(await report("html", trials));
    const count = () => page.textContent("#count");
    expect(await page.locator(".whisker").count()).toBe(3);
    expect(await page.locator("circle").count()).toBe(3);
    expect(await count()).toBe("1 to 50 of 120");
    await page.click("#next");
    await page.click("#next");
    expect([await count(), await page.isDisabled("#next")]).toEqual(["101 to 120 of 120", true]);
    await page.selectOption("[name=status]", "failed");
    await page.selectOption("[name=category]", "c0");
    expect(await count()).toBe("1 to 10 of 10");
    await page.fill("#search", "ANSWER 108");
    await page.click(".trial > summary");
    expect(await page.innerText(".trial")).toMatch(/tasks\/108.json.*got 1, expected 2.*calc\.add/s);

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    expect(problems).toEqual([]);
  });

  test("what a model or a task says stays text, on every page", async () => {
    const checks = [{ func: MARKUP, op: "=", status: "failed", reason: MARKUP, desc: MARKUP, got: MARKUP }];
    const said = { answer: `\n${MARKUP}`, task: MARKUP, category: MARKUP, checks };
    const trials = Array.from({ length: 51 }, (_, at) => trial(at, "failed", said));
    const benchmarks = [{ name: MARKUP, description: MARKUP }];
    const { page, problems } = await visit(await report("html", trials, { text: MARKUP, notes: [MARKUP], benchmarks }));
    expect(await page.locator("img").count()).toBe(0);
    await page.fill("#search", "<img src");
    await page.click("#next");
    expect(await page.locator(".trial pre").nth(1).textContent()).toBe(said.answer);
    expect([await page.locator("img").count(), await page.textContent("h1"), problems]).toEqual([0, MARKUP, []]);
  });
});
