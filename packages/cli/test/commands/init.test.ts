import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { parse } from "dotenv";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";

import { envFileLine, PrivateValues } from "../../src/scaffolds/private-values.js";

const read = (...path) => readFileSync(join(...path), "utf8");
const FILE_SERVER = repositoryPath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

/** The text of everything that `git add` would take. */
function committed(cwd) {
  execFileSync("git", ["init", "--quiet"], { cwd });
  const names = execFileSync("git", ["ls-files", "-z", "--others", "--exclude-standard"], { cwd, encoding: "utf8" });
  return names
    .split("\0")
    .filter(Boolean)
    .map((name) => read(cwd, name))
    .join("\n");
}

describe("alidade init", () => {
  it("makes a project that checks cleanly and passes with no key", async () => {
    const cwd = project();
    expect((await alidade(["init"], { cwd })).status).toBe(0);
    expect((await alidade(["check", ".", "--json"], { cwd })).json().diagnostics).toEqual([]);
    const { summary } = (await alidade(["run", "benchmark.yaml", "--json"], { cwd })).json();
    expect(summary).toMatchObject({ trials: 2, passed: 2 });
  });

  it.each([
    [["init"], "tasks/days.yaml"],
    [["init"], "tasks"],
    [["init", "plugin", "--name", "mine"], "package.json"],
  ])("%s writes nothing when %s is in the way", async (args, name) => {
    const cwd = project({ [name]: "mine" });
    expect(await alidade(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(name) });
    expect(readdirSync(cwd)).toHaveLength(1);
    expect(read(cwd, name)).toBe("mine");
  });

  it("adds to a .gitignore, below any exception", async () => {
    const cwd = project({ ".gitignore": ".env\r\n!.env\r\n.alidade/\r\nbuild" });
    await alidade(["init"], { cwd });
    expect(read(cwd, ".gitignore")).toBe(".env\r\n!.env\r\n.alidade/\r\nbuild\n.env\n");
  });

  it("starts the user's own servers from another folder", async () => {
    const files = { command: "node", args: [FILE_SERVER, "data"], env: { MODE: "it's #1" } };
    const cwd = project({ "config/data/a.txt": "A", "config/mcp.json": { mcpServers: { "my files": files } } });
    expect((await alidade(["init", "bench", "--servers", "config/mcp.json"], { cwd })).status).toBe(0);
    const { summary } = (await alidade(["run", "bench/benchmark.yaml", "--json"], { cwd })).json();
    expect(summary).toMatchObject({ trials: 1, passed: 1 });
  });

  it("keeps every secret, wherever it stands, out of what git would commit", async () => {
    const mcpServers = {
      github: {
        command: "docker",
        args: ["run", "-i", "-e", "GITHUB_TOKEN", "-e", "OTHER=hush1", "example.test/github:1.2", "hush2"],
        env: { GITHUB_TOKEN: "hush3", PLAIN: "hush4", KEPT: "${env:MY_OWN}", ASKED: "${input:token}" },
      },
      db: {
        command: "npx",
        args: ["-y", "@me/db@1.0.0", "postgres://me:hush5@localhost/db", "-phush6", "-p", "hush7"],
      },
      early: { command: "uvx", args: ["--api-key", "hush8", "--token=hush9", "--header", "X-Key: hush10"] },
      local: { command: "uv", args: ["--directory", ".", "run", "my_server.py"] },
      own: { command: "my-server", args: ["hush11"] },
      line: { command: "my-server --key hush12" },
      path: { url: "https://example.test/s/hush13/mcp" },
      query: { url: "https://example.test/mcp?k=hush14", headers: { Authorization: "Bearer hush15" } },
      oauth: { url: "https://example.test/mcp", oauth: { grant: "client_credentials", client_secret: "hush16" } },
    };
    const cwd = project({ "mcp.json": { mcpServers } });
    const { stdout } = await alidade(["init", "bench", "--servers", "mcp.json"], { cwd });
    const bench = join(cwd, "bench");
    expect(committed(bench) + stdout).not.toContain("hush");
    expect(new Set(read(bench, ".env").match(/hush\d+/g)).size).toBe(16);
    expect(statSync(join(bench, ".env")).mode & 0o077).toBe(0);
    expect(stdout).toContain("Set these in .env: MCP_GITHUB_ASKED.");
    for (const kept of [
      "example.test/github:1.2",
      "@me/db@1.0.0",
      "my_server.py",
      "{{MY_OWN}}",
      "url: https://example.test/mcp\n",
    ]) {
      expect(read(bench, "benchmark.yaml")).toContain(kept);
    }
    const { diagnostics } = (await alidade(["check", "bench", "--json"], { cwd })).json();
    expect(diagnostics.map(({ code }) => code)).toEqual(["unset-variable", "unset-variable"]);
  });

  it("gives back each hidden value exactly, through .env", () => {
    const piece = fc.constantFrom("a", " ", "#", "'", '"', "\\", "\\n", "\n", "=", "é", "$", "Bearer ", "/");
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join("").replace(/\\$/, "a"));
    fc.assert(
      fc.property(fc.array(text, { maxLength: 3 }), (texts) => {
        const values = new PrivateValues();
        const hidden = texts.map((one) => values.hide("x", one));
        const env = parse(Array.from(values.variables, ([name, value]) => envFileLine(name, value)).join(""));
        expect(hidden.map((one) => one.replace(/\{\{(\w+)\}\}/g, (_, name) => env[name]))).toEqual(texts);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it("writes a value that ends in a backslash only where .env can hold it", () => {
    expect(parse(envFileLine("A", "C:\\My files\\"))).toEqual({ A: "C:\\My files\\" });
    expect(() => envFileLine("A", "#\\")).toThrow("cannot hold");
  });

  it.each([
    ["a servers file with a mistake", ["init", "new", "--servers", "bad.json"], "bad.json:"],
    ["a servers file with no server", ["init", "new", "--servers", "empty.json"], "no enabled server"],
    ["a name that npm refuses", ["init", "plugin", "new", "--name", "Mine!"], "cannot be a package's name"],
  ])("refuses %s", async (_, args, words) => {
    const cwd = project({ "bad.json": { mcpServers: { a: { args: [] } } }, "empty.json": { mcpServers: {} } });
    expect(await alidade(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
    expect(existsSync(join(cwd, "new"))).toBe(false);
  });
});
