import { delimiter } from "node:path";

import { during } from "#test/loopback.js";
import { startServer } from "#test/mcp.js";
import { beforeAll, expect, it } from "vitest";

import { startGoogleSheets } from "../stand-ins/google-sheets.js";
import { startJinaScrape } from "../stand-ins/jina-scrape-llm-summary.js";
import { startPythonSandbox } from "../stand-ins/python-code-sandbox.js";
import { startSerperSearch } from "../stand-ins/serper-search.js";
import { PAGES } from "../stand-ins/web.js";
import { oracleBin } from "../support/oracle.js";
import { callingProject, open, runIn } from "./support.js";

let PATH;
beforeAll(async () => {
  PATH = [await oracleBin(), process.env.PATH].join(delimiter);
}, 900_000);

const argsOf = (name) => ["-m", `mcpuniverse.mcp.servers.${name.replaceAll("-", "_")}`];

/** Each tool's parameters, as `name: type`, with `?` after an optional one. */
function signatures({ profile }) {
  const typeOf = ({ type, anyOf }) => [type ?? anyOf.map((one) => one.type)].flat().find((one) => one !== "null");
  const parameters = ({ properties = {}, required = [] }) =>
    Object.entries(properties).map(
      ([name, schema]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema)}`,
    );
  return Object.fromEntries(profile.tools.map(({ name, inputSchema }) => [name, parameters(inputSchema)]));
}

it.each([
  { name: "wikipedia" },
  { name: "google-search" },
  { name: "serper-search", start: startSerperSearch, call: ["google_search", { q: '"bluff heron"', num: 3 }] },
  {
    name: "jina-scrape-llm-summary",
    start: () => startJinaScrape({ summarize: ["412 metres"] }),
    call: ["scrape_and_extract_info", { url: PAGES[0].link, info_to_extract: "How high?" }],
  },
  { name: "google-sheets", start: startGoogleSheets },
  { name: "python-code-sandbox", start: startPythonSandbox },
])("$name has the tools and parameters of MCP-Universe's own", async ({ name, start, call }) => {
  const { env = {} } = start ? await during(start()) : {};
  const theirEnv = { ...env, PATH, SERVICE_ACCOUNT_PATH: env.GOOGLE_SERVICE_ACCOUNT_PATH ?? "" };
  const theirs = await startServer(
    { transport: "stdio", command: "python3", args: argsOf(name), env: theirEnv },
    { isolation: "shared" },
  );
  const ours = await open(name, env);
  expect(signatures(ours.handle)).toEqual(signatures(theirs.handle));
  if (call) expect(await ours.json(...call)).toEqual(JSON.parse(await theirs.trial().text(...call)));
});

it("launches the Python server that a server list names, in place of ours", async () => {
  const { env, requests } = await during(startSerperSearch());
  const entry = {
    stdio: { command: "python3", args: argsOf("serper-search") },
    env: { SERPER_API_KEY: "{{SERPER_API_KEY}}", SERPER_BASE_URL: "{{SERPER_BASE_URL}}" },
  };
  const files = { "server_list.json": { "serper-search": entry } };
  const cwd = callingProject("serper-search", {
    call: "google_search",
    args: { q: "heron" },
    expected: PAGES[0].link,
    files,
  });
  const { summary } = await runIn(cwd, { ...env, PATH }, { servers: ["server_list.json"] });
  expect(summary).toMatchObject({ passed: 1 });
  expect(requests[0].headers["user-agent"]).toMatch(/^python-httpx/);
});
