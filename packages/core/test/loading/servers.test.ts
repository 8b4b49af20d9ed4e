import { readFileSync } from "node:fs";
import { join } from "node:path";

import { describe, expect, it } from "vitest";

import { describeShared, sharedPath } from "#test/shared.js";

import { compiled, LLM, load, marked, mistakes } from "./support.js";

const server = (name, type, config) => `kind: server\nspec: { name: ${name}, type: ${type}, config: ${config} }\n---\n`;
const user = (name) =>
  `${LLM}kind: agent\nspec: { name: a, type: plain, config: { llm: model, servers: [{ name: ${name} }] } }\n`;

describe("server documents", () => {
  it("keep their variables for launch", async () => {
    const config =
      '{ command: node, args: [--port, 8080, "{{trial.dir}}"], env: { A: "{{A}}", B: true }, timeout: "{{T}}" }';
    const { program, cwd } = await load(
      {
        "spec.yaml":
          server("files", "stdio", config) + server("sky", "weather", "{ isolation: trial, max_concurrency: 2 }"),
      },
      { variables: { A: "1", T: "30" } },
    );
    expect(program.servers.get("files")).toMatchObject({
      source: {
        transport: "stdio",
        command: "node",
        args: ["--port", "8080", "{{trial.dir}}"],
        env: { A: "{{A}}", B: "true" },
      },
      timeout: 30,
      directory: cwd,
      variables: [{ name: "A", isSet: true }, { name: "T" }],
    });
    expect(program.servers.get("sky")).toMatchObject({
      source: { transport: "preset", preset: "weather" },
      isolation: "trial",
      maxConcurrency: 2,
    });
  });

  it("list literal credentials (known failure 40)", async () => {
    const { secrets } = await compiled({
      "spec.yaml":
        server(
          "a",
          "stdio",
          '{ command: x, args: [--api-key, one, "postgres://u:two@db/x"], env: { MY_TOKEN: three, MAX_TOKENS: "900" } }',
        ) +
        server(
          "b",
          "http",
          '{ url: "https://h/mcp?api_key=four&page=2", headers: { Authorization: Bearer five, Accept: json } }',
        ) +
        server("c", "sse", '{ url: "https://h", oauth: { grant: client_credentials, client_secret: six } }'),
    });
    expect(Object.fromEntries(secrets)).toEqual({
      "a.args.1": "one",
      "a.args.2.password": "two",
      "a.env.MY_TOKEN": "three",
      "b.url.api_key": "four",
      "b.headers.Authorization": "five",
      "c.oauth.client_secret": "six",
    });
  });

  it.each([
    [server("a", "stido", "{}"), "unknown-type: stido"],
    [server("a", "http", "{ url: example.com }"), "invalid-value: example.com"],
    [server("a", "stdio", "{ command: npx, args: [pkg@latest] }"), "warning unpinned-server: pkg@latest"],
    [server("a", "stdio", '{ command: x, env: { A: "{{GONE}}" } }'), "warning unset-variable: {{GONE}}"],
  ])("are checked: %j (known failures 18 and 39)", async (text, expected) => {
    expect(await mistakes({ "spec.yaml": text })).toEqual([expected]);
  });
});

describe("server files", () => {
  const sourcesOf = ({ servers }) => Object.fromEntries([...servers].map(([name, { source }]) => [name, source]));

  it("take the mcpServers shape as other clients write it", async () => {
    const text = `{ // From an editor
      "mcpServers": {
        "local": { "command": "node", "args": ["a,]"], "env": { "K": "\${env:K}" }, "autoApprove": [], },
        "remote": { "type": "streamable-http", "url": "https://h/mcp" },
        "old": { "url": "https://h/sse" },
        "off": { "command": "x", "disabled": true }
      } }`;
    const { program, cwd } = await load(
      { "spec.yaml": LLM, "config/mcp.json": text },
      { servers: ["config/mcp.json"] },
    );
    expect(program.warnings).toEqual([]);
    expect(sourcesOf(program)).toEqual({
      local: { transport: "stdio", command: "node", args: ["a,]"], env: { K: "{{K}}" } },
      remote: { transport: "http", url: "https://h/mcp" },
      old: { transport: "sse", url: "https://h/sse" },
    });
    expect(program.servers.get("local").directory).toBe(join(cwd, "config"));
  });

  it("override plugins' servers, and yield to documents", async () => {
    const list = { weather: { stdio: { command: "file" } }, mine: { stdio: { command: "file" } } };
    const files = { "spec.yaml": server("mine", "stdio", "{ command: document }"), "list.json": list };
    expect(sourcesOf(await compiled(files, { servers: ["list.json"] }))).toMatchObject({
      weather: { command: "file" },
      mine: { command: "document" },
    });
  });

  it("warn only of the variables that a used server must have", async () => {
    const entry = (env) => ({ stdio: { command: "x" }, env });
    const list = { used: entry({ KEY: "{{A_KEY}}", URL: "{{A_URL}}" }), idle: entry({ KEY: "{{B_KEY}}" }) };
    const result = await load({ "spec.yaml": user("used"), "list.json": list }, { servers: ["list.json"] });
    expect(marked(result)).toEqual(["warning unset-variable: {{A_KEY}}"]);
    expect(result.program.servers.get("used").variables).toMatchObject([{ name: "A_KEY" }]);
  });

  it.each([
    ['{"mine": {"stdoi": {}}}', 'unknown-key: "stdoi"'],
    ['{"mine": {}}', 'missing-key: "mine"'],
    ['{"mcpServers": {"mine": {"command": "x", "args": "y"}}}', 'wrong-type: "y"'],
    ['{"mine": {"command": "x"}, "mine": {"command": "y"}}', 'duplicate-key: "mine"'],
    ["[]", "wrong-type: []"],
    ["{'mine': 1}", "json-syntax: 'mine'"],
  ])("get one report for %s", async (text, expected) => {
    expect(await mistakes({ "spec.yaml": user("mine"), "list.json": text }, { servers: ["list.json"] })).toEqual([
      expected,
    ]);
  });
});

describeShared("MCP-Universe's server list", () => {
  it("loads whole", async () => {
    const path = sharedPath("server_list.json");
    const { servers, secrets } = await compiled({ "spec.yaml": LLM }, { servers: [path] });
    expect([...servers.keys()]).toEqual(Object.keys(JSON.parse(readFileSync(path, "utf8"))));
    expect([...secrets]).toEqual([]);
  });
});
