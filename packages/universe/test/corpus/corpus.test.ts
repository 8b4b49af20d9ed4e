import { basename } from "node:path";

import { alidade, project } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { SCRIPTED_SERVER } from "#test/mcp.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { specText } from "#test/spec.js";
import { startWeather } from "#test/weather.js";
import { afterAll, beforeAll, expect, test } from "vitest";

import { startBlender } from "../stand-ins/blender.js";
import { startGitHub } from "../stand-ins/github.js";
import { startGoogleMaps } from "../stand-ins/google-maps.js";
import { startGoogleSearch } from "../stand-ins/google-search.js";
import { startNotion } from "../stand-ins/notion.js";
import { startShops } from "../stand-ins/shops.js";

import { startYahoo } from "../stand-ins/yahoo.js";
import { readCorpus } from "../support/corpus.js";
import { playEveryPart } from "./model.js";

/** The paper's domains, and how many tasks each one's spec lists. */
const DOMAINS = {
  location_navigation: 45,
  repository_management: 33,
  financial_analysis: 40,
  "3d_design": 19,
  browser_automation: 39,
  web_search: 55,
};
const UNLISTED = "browser_automation/playwright_huggingface_task_0008.json";
const MISTAKEN = [
  "github_task_0010",
  "google_maps_task_0016",
  "google_maps_task_0017",
  "google_maps_task_0034",
  "multi-server_task_playwright_notion_0005",
  "playwright_booking_task_0003",
  "playwright_google_map_task_0004",
  "yfinance_task_0027",
];
/** The checks that the scripted agent sets out to pass. For the rest, its answers are only well formed. */
const SOLVED = /^(?:github|notion|google_search)\.|^playwright\.(?:is_dict|check_flight)|^blender\.check_file$/;
/** How an op says that it could not read an answer, and so never came to judge it. */
const UNREAD = /^`[^`]+` (?:is missing|must be)|^Expected an? (?:object|list)/;

const inCorpus = (name) => sharedPath(`corpus/mcpuniverse/${name}`);
const domainSpecs = Object.keys(DOMAINS).map((domain) => inCorpus(`${domain}.yaml`));

describeShared("MCP-Universe's own files", () => {
  let standIns, env, servers, tasks;

  beforeAll(async () => {
    const starts = [
      startGitHub,
      startNotion,
      startShops,
      startBlender,
      startGoogleMaps,
      startGoogleSearch,
      startWeather,
      startYahoo,
    ];
    standIns = await Promise.all(starts.map((start) => start()));
    const [github, notion, shops] = standIns;
    env = Object.assign({}, ...standIns.map((standIn) => standIn.env));
    tasks = readCorpus(() => env);
    const model = await fakeOpenAi(playEveryPart(tasks, { github, env }), { extraKeys: "provider reasoning" });
    standIns.push(model);
    Object.assign(env, model.env, { OPENROUTER_BASE_URL: model.url, OPENROUTER_API_KEY: model.key });
    // These two only ever reach the live services. No agent calls them here.
    const unused = { command: process.execPath, args: [SCRIPTED_SERVER, "read-only"] };
    servers = {
      github: github.server,
      notion: notion.server,
      playwright: shops.server,
      "google-maps": unused,
      fetch: unused,
    };
  }, 900_000);
  afterAll(() => Promise.all(standIns.map((standIn) => standIn.close())));

  test("the seven specs and both dummy specs compile, and warn only of the tasks that are wrong", async () => {
    const others = [
      inCorpus("multi_server.yaml"),
      ...[1, 2].map((n) => sharedPath(`corpus/dummy/benchmark_${n}.yaml`)),
    ];
    const { status, json } = await alidade(["check", ...domainSpecs, ...others, "--json"], { cwd: project(), env });
    const found = json().diagnostics.map(({ severity, code, file }) => `${severity} ${code} ${file.split("/").at(-1)}`);
    expect([status, [...new Set(found)].sort()]).toEqual([
      0,
      MISTAKEN.map((name) => `warning check-differs ${name}.json`),
    ]);
  });

  test("all 232 tasks reach a verdict, and the six specs give the table by domain", async () => {
    const unlisted = [
      { kind: "llm", spec: { name: "model", type: "openai", config: { model_name: "gpt-4.1" } } },
      { kind: "agent", spec: { name: "agent", type: "react", config: { llm: "model" } } },
      { kind: "benchmark", spec: { agent: "agent", tasks: [inCorpus(UNLISTED)] } },
    ];
    const cwd = project({
      "servers.json": { mcpServers: servers },
      "unlisted.yaml": specText(unlisted),
    });
    const run = (...args) => alidade(["run", ...args, "--servers", "servers.json", "--concurrency", "4"], { cwd, env });
    const six = await run(...domainSpecs);
    const listed = (await alidade(["show", "last", "--json"], { cwd })).json();
    const trials = [...listed.trials, ...(await run("unlisted.yaml", "--json")).json().trials];

    const names = trials.map(({ task }) => basename(task, ".json"));
    expect(names.sort()).toEqual(tasks.map(({ name }) => name).sort());
    expect(names).toHaveLength(232);
    expect(trials.filter(({ status, stop }) => status === "errored" || stop !== "answered")).toEqual([]);
    const checks = trials.flatMap(({ task, checks }) => checks.map((check) => ({ task, ...check })));
    expect(checks).toHaveLength(768);
    expect(checks.filter(({ op, status }) => SOLVED.test(op) && status !== "passed")).toEqual([]);
    expect(checks.filter(({ reason }) => UNREAD.test(reason))).toEqual([]);

    const [github, notion] = standIns;
    expect([github.names().filter((name) => name.startsWith("me/")), notion.titles()]).toEqual([[], []]);

    expect(six).toMatchObject({ status: 0, stderr: expect.not.stringContaining("left behind") });
    const rows = [...six.stdout.matchAll(/^(\w+) +\d+\/(\d+) +[\d.]+%/gm)].filter(([, name]) => name in DOMAINS);
    expect(rows.map(([, name, count]) => [name, Number(count)])).toEqual(Object.entries(DOMAINS));
    expect(six.stdout).toMatch(/^repository_management +33\/33 +100%[^]*^Score .* of all 231 trials/m);
    expect(six.stdout).not.toContain("Leaderboard");
  }, 900_000);

  test("several models give a table of domains by model", async () => {
    const specs = ["financial_analysis", "location_navigation"].map((domain) => inCorpus(`${domain}.yaml`));
    const options = ["--servers", "servers.json", "--task", "{yfinance,google_maps}_task_0001.json"];
    const models = ["--model", "openai/gpt-4.1", "--model", "openai/gpt-4o"];
    const cwd = project({ "servers.json": { mcpServers: servers } });
    const { stdout } = await alidade(["run", ...specs, ...options, ...models], { cwd, env });
    expect(stdout).toMatch(
      /^Benchmark +openai\S+ +openai\S+\nfinancial_analysis +0% +0%\nlocation_navigation +0% +0%$/m,
    );
  });
});
