import { fakeGemini } from "#test/fake-gemini.js";
import { during } from "#test/loopback.js";
import { describe, expect, it } from "vitest";

import { startGoogleSearch } from "../stand-ins/google-search.js";
import { startJinaScrape } from "../stand-ins/jina-scrape-llm-summary.js";
import { startPythonSandbox } from "../stand-ins/python-code-sandbox.js";
import { startSerperSearch } from "../stand-ins/serper-search.js";
import { PAGES } from "../stand-ins/web.js";
import { startWikipedia } from "../stand-ins/wikipedia.js";
import { callingProject, open, runIn } from "./support.js";

const [STATION, TABLE] = PAGES;

describe("wikipedia", () => {
  it("follows redirects, and says when no article has the title", async () => {
    const { json, text } = await open("wikipedia", (await during(startWikipedia())).env);
    expect(await json("search", { query: "planetable" })).toEqual({
      query: "planetable",
      title: "Plane table",
      summary: TABLE.text,
    });
    expect(await text("search", { query: "Nothing & more" })).toBe('No article has the title "Nothing & more".');
    expect(await text("search", { query: "Plane table|Other" })).toMatch(/^No article/);
  });
});

describe("google-search", () => {
  it("numbers twenty results across two pages", async () => {
    const pages = Array.from({ length: 25 }, (_, index) => ({ ...STATION, title: `Station ${index + 1}` }));
    const { text } = await open("google-search", (await during(startGoogleSearch({ pages }))).env);
    const results = (await text("search", { query: "station" })).split("\n").map((line) => JSON.parse(line));
    expect(results).toHaveLength(20);
    expect(results[19]).toEqual({
      position: 20,
      title: "Station 20",
      link: STATION.link,
      snippet: "Heron Bluff is a survey station.",
    });
    expect(await text("search", { query: "zzzz" })).toBe("Google found nothing.");
  });

  it("makes a trial errored, not failed, when the service stays down, and keeps the key out of it", async () => {
    const standIn = await during(startGoogleSearch());
    const cwd = callingProject("google-search", { call: "search", args: { query: "heron" }, expected: STATION.link });
    expect((await runIn(cwd, standIn.env)).summary).toMatchObject({ passed: 1 });
    standIn.outage = 503;
    const result = await runIn(cwd, standIn.env);
    expect(result.summary).toMatchObject({ errored: 1, failed: 0 });
    expect(JSON.stringify(result)).not.toContain(standIn.env.SERP_API_KEY);
  });
});

describe("serper-search", () => {
  it("sends only the options that were given", async () => {
    const standIn = await during(startSerperSearch());
    const { json } = await open("serper-search", standIn.env);
    const { organic } = await json("google_search", {
      q: "heron",
      num: "5",
      location: null,
      tbs: "",
      autocorrect: false,
    });
    expect(organic.map(({ link }) => link)).toEqual([STATION.link]);
    expect(standIn.requests[0].body).toEqual({ q: "heron", gl: "us", hl: "en", num: 5, autocorrect: false });
  });

  it("drops the quotes of a query that finds nothing, hides answer sets and decodes only letters", async () => {
    const pages = [
      { ...STATION, link: "https://huggingface.co/datasets/someone/answers" },
      { ...STATION, link: "https://stations.example/h%C3%A9ron%2Fa%20b%FF" },
    ];
    const { json } = await open("serper-search", (await during(startSerperSearch({ pages }))).env);
    const { organic, searchParameters } = await json("google_search", { q: '"bluff heron"' });
    expect(searchParameters.q).toBe("bluff heron");
    expect(organic.map(({ link }) => link)).toEqual(["https://stations.example/héron%2Fa%20b%FF"]);
  });
});

describe("jina-scrape-llm-summary", () => {
  const TOOL = "scrape_and_extract_info";
  const ask = { url: STATION.link, info_to_extract: "How high is it?" };

  it("has the summary model read the page, and keeps its own key", async () => {
    const { env, model, reader } = await during(startJinaScrape());
    const { json } = await open("jina-scrape-llm-summary", env);
    expect(
      await json(TOOL, { ...ask, custom_headers: { Authorization: "Bearer other", "X-No-Cache": "true" } }),
    ).toMatchObject({
      success: true,
      extracted_info: "Its elevation is 412 metres.",
      scrape_stats: { line_count: 8, last_char_line: 8, all_content_displayed: true },
      tokens_used: 15,
    });
    expect(model.requests[0].question).toContain("How high is it?");
    expect(reader.requests[0].headers["x-no-cache"]).toBe("true");
  });

  it("takes MCP-Universe's form of a Gemini endpoint", async () => {
    const { env } = await during(startJinaScrape());
    const gemini = await during(fakeGemini(["412 m"]));
    const { json } = await open("jina-scrape-llm-summary", {
      ...env,
      SUMMARY_LLM_BASE_URL: `${gemini.url}/v1beta/models/MODEL_ID:generateContent`,
      SUMMARY_LLM_MODEL_NAME: "gemini-2.5-flash",
    });
    expect((await json(TOOL, ask)).extracted_info).toBe("412 m");
    expect(gemini.requests[0].path).toBe("/v1beta/models/gemini-2.5-flash:generateContent");
  });

  it("halves a page until it fits, and says that it was cut", async () => {
    const summarize = ({ question }) =>
      question.length > 3000 ? { status: 400, error: "Over the context length." } : "Fits.";
    const { env } = await during(startJinaScrape({ pages: [{ ...STATION, text: "a😀\n".repeat(2501) }], summarize }));
    const { json } = await open("jina-scrape-llm-summary", env);
    expect(await json(TOOL, ask)).toMatchObject({
      extracted_info: "Fits.",
      scrape_stats: { all_content_displayed: false },
    });
  });

  it("leaves an unreadable page, a closed page and a bad header for the model to mend", async () => {
    const { env, reader } = await during(startJinaScrape());
    const { call } = await open("jina-scrape-llm-summary", env);
    for (const mistake of [
      { url: "https://gone.example" },
      { url: "https://hf.co/datasets/a/b" },
      { custom_headers: { "a b": "c" } },
    ]) {
      expect(await call(TOOL, { ...ask, ...mistake })).toMatchObject({ isError: true });
    }
    expect(reader.requests).toHaveLength(1);
  });

  it("refuses an unusable summary address before any call", async () => {
    const { env } = await during(startJinaScrape());
    await expect(open("jina-scrape-llm-summary", { ...env, SUMMARY_LLM_BASE_URL: "localhost:1" })).rejects.toThrow(
      /SUMMARY_LLM_BASE_URL must start/,
    );
  });
});

describe("python-code-sandbox", () => {
  it("gives what a program printed, also when it fails", async () => {
    const { json } = await open("python-code-sandbox", (await during(startPythonSandbox())).env);
    expect(await json("execute_python_code", { code: "print(6 * 7)" })).toMatchObject({
      success: true,
      output: "42\n",
    });
    expect(await json("execute_python_code", { code: "print(" })).toMatchObject({ success: false, exit_code: 1 });
  });

  it("says how to start the container when it does not answer", async () => {
    const standIn = await during(startPythonSandbox());
    standIn.outage = 502;
    await expect(open("python-code-sandbox", standIn.env)).rejects.toThrow(/Start it with Docker/);
  });
});

describe.each([
  ["google-search", startGoogleSearch, "SERP_API_KEY", "search", { query: "heron" }],
  ["serper-search", startSerperSearch, "SERPER_API_KEY", "google_search", { q: "heron" }],
  [
    "jina-scrape-llm-summary",
    startJinaScrape,
    "JINA_API_KEY",
    "scrape_and_extract_info",
    { url: STATION.link, info_to_extract: "?" },
  ],
])("the account behind %s", (name, start, key, tool, args) => {
  it("stops the run when its key is refused or its credit is spent", async () => {
    const { env } = await during(start({ credits: 0 }));
    const wrongKey = await open(name, { ...env, [key]: "mistyped" });
    await expect(wrongKey.call(tool, args)).rejects.toMatchObject({
      code: "bad-key",
      fatal: true,
      message: expect.stringContaining(key),
    });
    await expect((await open(name, env)).call(tool, args)).rejects.toMatchObject({ code: "quota-spent", fatal: true });
  });
});
