import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { universe } from "@alidade/universe";
import { project } from "#test/command.js";
import { during } from "#test/loopback.js";
import { SCRIPTED_SERVER } from "#test/mcp.js";
import { pythonWith } from "#test/python.js";
import { startPostgres } from "#test/services.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { serve } from "#test/stand-in.js";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import which from "which";

import { startGoogleMaps } from "../stand-ins/google-maps.js";

import { callingProject, definitionOf, open, runIn } from "./support.js";

const PAGE = "<!doctype html><title>Heron Bluff</title><h1>Heron Bluff</h1><p>Its elevation is 412 metres.</p>";
const html = (headers) => new Response(PAGE, { headers: { "content-type": "text/html", ...headers } });
const presets = universe.servers.filter((server) => "launch" in server);

describeShared("MCP-Universe's server list", () => {
  it("has no name that the default plugins lack", async () => {
    const { builtins } = await import("@alidade/plugins");
    const offered = [...builtins.servers, ...universe.servers].map(({ name }) => name);
    expect(offered).toEqual(
      expect.arrayContaining(Object.keys(JSON.parse(readFileSync(sharedPath("server_list.json"), "utf8")))),
    );
  });
});

it.each(presets.filter(({ launch }) => launch.transport === "stdio"))(
  "$name is pinned and states its isolation",
  (preset) => {
    expect(preset.launch.args.join(" ")).toMatch(/[@:]v?\d+\.\d+\.\d+/);
    expect(["trial", "shared", "exclusive"]).toContain(preset.isolation);
  },
);

it.each([
  ["github", [/GITHUB_PERSONAL_ACCESS_TOKEN.*github.com\/settings\/tokens/, /`docker`.*docs.docker.com/]],
  ["fetch", [/`uvx`.*install uv/]],
  ["google-search", [/SERP_API_KEY.*serpapi.com/]],
])("refuses a run with %s, naming all that is missing", async (name, messages) => {
  const { diagnostics } = await runIn(callingProject(name), { PATH: project() }).catch((error) => error);
  expect(diagnostics.map(({ message }) => message)).toEqual(messages.map((pattern) => expect.stringMatching(pattern)));
});

it("refuses a run whose browser is missing", async () => {
  const env = { PATH: process.env.PATH, PLAYWRIGHT_MCP_EXECUTABLE_PATH: join(project(), "chromium") };
  await expect(open("playwright", env)).rejects.toThrow(/needs a browser. PLAYWRIGHT_MCP_EXECUTABLE_PATH names/);
});

it("gives Docker the token through the environment alone", async () => {
  const script = `#!/bin/sh\necho "$* | $GITHUB_PERSONAL_ACCESS_TOKEN" > "$0.log"\nexec "${process.execPath}" "${SCRIPTED_SERVER}"\n`;
  const bin = project({ docker: script });
  chmodSync(join(bin, "docker"), 0o755);
  await open("github", { PATH: bin, GITHUB_PERSONAL_ACCESS_TOKEN: "token-1" });
  expect(readFileSync(join(bin, "docker.log"), "utf8")).toBe(
    "run -i --rm -e GITHUB_PERSONAL_ACCESS_TOKEN -e GITHUB_HOST ghcr.io/github/github-mcp-server:0.5.0 | token-1\n",
  );
});

describe("the real servers, as their presets launch them", { timeout: 300_000 }, () => {
  let env;
  beforeAll(async () => {
    env = { ...process.env, PATH: [process.env.PATH, await pythonWith(["uv==0.14.0"])].join(delimiter) };
  });

  it("fetch reads a local page only once it is told that it may", async () => {
    const site = await during(serve(() => html()));
    const preset = definitionOf("fetch");
    expect(await (await open("fetch", env)).call("fetch", { url: site.url })).toMatchObject({ isError: true });
    expect(site.requests).toEqual([]);

    const local = { ...preset, launch: { ...preset.launch, args: [...preset.launch.args, "--allow-private-ips"] } };
    const text = await (await open("fetch", env, local)).text("fetch", { url: site.url });
    expect(text).toContain("Its elevation is 412 metres.");
    expect(text).not.toContain("<p>");
  });

  it("playwright gives each trial its own cookies and folder", async () => {
    const site = await during(serve(({ path }) => (path === "/" ? html({ "set-cookie": "seen=1" }) : undefined)));
    const cwd = callingProject("playwright", {
      call: "browser_navigate",
      args: { url: site.url },
      expected: "Heron Bluff",
      attempts: 2,
    });
    const browser = { PLAYWRIGHT_MCP_EXECUTABLE_PATH: which.sync("chromium"), PLAYWRIGHT_MCP_SANDBOX: "false" };
    expect((await runIn(cwd, { ...env, ...browser }, { concurrency: 1 })).summary).toMatchObject({ passed: 2 });
    expect(site.requests.filter(({ path }) => path === "/").map(({ headers }) => headers.cookie)).toEqual([
      undefined,
      undefined,
    ]);
    expect(readdirSync(cwd).sort()).toEqual([".alidade", "bench.yaml", "task.json"]);
  });

  it("notion sends its key to NOTION_BASE_URL", async () => {
    const api = await during(
      serve(({ path }) => (path === "/v1/users/me" ? { object: "user", id: "bot" } : undefined)),
    );
    const { json } = await open("notion", { ...env, NOTION_API_KEY: "ntn_test", NOTION_BASE_URL: api.url });
    expect(await json("API-get-self")).toMatchObject({ id: "bot" });
    expect(api.requests[0].headers.authorization).toBe("Bearer ntn_test");
  });

  it("filesystem reads its folder", async () => {
    const folder = project({ "note.txt": "412 m" });
    const { text } = await open("filesystem", { ...env, FILESYSTEM_DIRECTORY: folder });
    expect(await text("read_text_file", { path: join(folder, "note.txt") })).toContain("412 m");
  });

  it("postgres answers a query", async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const { json } = await open("postgres", { ...env, POSTGRES_ADDRESS: postgres.url });
    expect(await json("query", { sql: "select 6 * 7 as answer" })).toEqual([{ answer: 42 }]);
  });

  it("google-maps lists its tools, once Google has taken its key", async () => {
    const maps = { ...env, ...(await during(startGoogleMaps())).env };
    await expect(open("google-maps", { ...maps, GOOGLE_MAPS_API_KEY: "mistyped" })).rejects.toMatchObject({
      invalidInput: true,
    });
    const { handle } = await open("google-maps", maps);
    expect(handle.profile.tools.map(({ name }) => name)).toContain("maps_search_places");
  });
});
