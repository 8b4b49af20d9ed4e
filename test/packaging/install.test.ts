import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { VERSION } from "@alidade/core";
import { runServer } from "verdaccio";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";

import { alidade, repositoryPath } from "#test/command.js";
import { execute, npm, pack, PACKAGES, scratchFolders, tool } from "#test/npm.js";

const MINUTES = 60_000;
const MOST_MEGABYTES = 170;
const EMPTY_PROJECT = { "package.json": '{ "private": true, "type": "module" }' };

const folder = scratchFolders();
const installed = (cwd, ...args) => execute(join(cwd, "node_modules/.bin/alidade"), args, cwd);
const trialsOf = async (cwd, spec) => JSON.parse(await installed(cwd, "run", spec, "--json")).trials;
const filesIn = (path) => readdirSync(path, { recursive: true });

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

// Our scope leads to a stand-in for a stranger who has taken our names, so that a test can tell what npm would fetch.
const askedOfStranger = [];
const stranger = createServer(({ url, headers }, response) => {
  askedOfStranger.push(url);
  const name = decodeURIComponent(url.slice(1));
  const release = { name, version: VERSION, dist: { tarball: `http://${headers.host}/${name}.tgz` } };
  response.writeHead(url.endsWith(".tgz") ? 404 : 200, { "cache-control": "no-store" });
  response.end(JSON.stringify({ name, "dist-tags": { latest: VERSION }, versions: { [VERSION]: release } }));
});
let guard;
let tarballs;
beforeAll(async () => {
  guard = { "npm_config_@alidade:registry": await listen(stranger) };
  tarballs = await pack(folder("packed"));
});
afterAll(() => stranger.close());

/** The repository with its uncommitted work. */
async function snapshot() {
  const copy = folder("repository.git");
  const git = (...args) => execute("git", ["--git-dir", copy, "--work-tree", ".", ...args], repositoryPath());
  await execute("git", ["init", "--bare"], copy);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.test", "commit", "--no-gpg-sign", "-m", "Snapshot");
  return `git+${pathToFileURL(copy).href}`;
}

describe.each([
  { from: "tarballs", sources: () => tarballs, home: "node_modules", importOf: (entry) => entry },
  {
    from: "git",
    sources: async () => [await snapshot()],
    home: "node_modules/alidade/node_modules",
    importOf: (entry) => entry.slice(1),
  },
])("an install from $from", ({ from, sources, home, importOf }) => {
  const cwd = folder(from, EMPTY_PROJECT);
  beforeAll(
    async () => void (await npm(["install", "--prefer-offline", ...(await sources())], cwd, guard)),
    15 * MINUTES,
  );

  it("runs a benchmark, and reports on it", async () => {
    await installed(cwd, "init", "bench");
    expect(await trialsOf(cwd, "bench/benchmark.yaml")).toMatchObject([{ status: "passed" }, { status: "passed" }]);
    expect(await installed(cwd, "report", "last", "--format", "html")).toContain("tasks/boxes.yaml");
  });

  it("runs a TypeScript plugin that imports our packages", async () => {
    cpSync(repositoryPath("examples/plugin"), join(cwd, "example"), { recursive: true });
    expect(await trialsOf(cwd, "example/benchmark.yaml")).toMatchObject([{ status: "passed" }, { status: "passed" }]);
  });

  it(
    "can be imported, with types that need nothing more",
    async () => {
      const entries = PACKAGES.flatMap((one) => one.entries).map(importOf);
      const code = entries.map((entry, index) => `export * as entry${index} from "${entry}";`).join("\n");
      for (const name of ["all.js", "all.ts"]) writeFileSync(join(cwd, name), code);
      await execute(process.execPath, ["all.js"], cwd);
      const strict = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
      const typeRoots = ["--typeRoots", repositoryPath("node_modules/@types")];
      expect(await execute(tool("tsc"), [...strict, ...typeRoots, "all.ts"], cwd)).toBe("");
    },
    5 * MINUTES,
  );

  it("can load every part that is loaded only at first use", async () => {
    const parts = PACKAGES.flatMap(({ name }) => {
      const dist = join(cwd, home, name, "dist");
      return readdirSync(dist)
        .filter((file) => /-\w{8}\.js$/.test(file))
        .map((file) => `import "${pathToFileURL(join(dist, file)).href}";`);
    });
    writeFileSync(join(cwd, "parts.js"), `${parts.join("\n")}\nconsole.log("loaded");`);
    expect(await execute(process.execPath, ["parts.js"], cwd)).toBe("loaded\n");
  });

  it("serves the dashboard", async () => {
    const server = spawn(join(cwd, "node_modules/.bin/alidade"), ["serve", "--port", "0"], {
      cwd,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const ended = once(server, "close");
    onTestFinished(async () => void (server.kill(), await ended));
    const [link] = await once(createInterface(server.stdout), "line");
    const assets = (await (await fetch(link)).text()).match(/\/assets\/[^"]+/g);
    for (const asset of assets) expect((await fetch(new URL(asset, link))).status).toBe(200);
  });

  it("has every Python file and template", () => {
    for (const { name, folder: source } of PACKAGES) {
      const wanted = filesIn(source).filter((file) => /\.(py|j2)$/.test(file) && !/^(test|node_modules|\.)/.test(file));
      const shipped = filesIn(join(cwd, home, name)).map((file) => basename(file));
      expect(wanted.filter((file) => !shipped.includes(basename(file)))).toEqual([]);
    }
  });

  it(
    "scaffolds a plugin that builds and passes its tests",
    async () => {
      await installed(cwd, "init", "plugin", "mine");
      const { length } = askedOfStranger;
      await npm(["install", "--prefer-offline"], join(cwd, "mine"), guard);
      expect(askedOfStranger).toHaveLength(length);
      expect(await npm(["test"], join(cwd, "mine"))).toMatch(/pass [1-9]/);
    },
    5 * MINUTES,
  );

  it("gives that plugin a copy of core that another Alidade can run beside its own", async () => {
    const run = await alidade(["run", "mine/benchmark.yaml", "--json", "--store", ":memory:"], { cwd });
    expect(run.json().summary).toMatchObject({ trials: 1, passed: 1 });
  });

  it(`takes under ${MOST_MEGABYTES} MB, and fetches no stranger's package, on a second install either`, async () => {
    await npm(["install", "--prefer-offline"], cwd, guard);
    expect(parseInt(await execute("du", ["-sm", "node_modules"], cwd))).toBeLessThan(MOST_MEGABYTES);
    expect(askedOfStranger.filter((url) => url.endsWith(".tgz"))).toEqual([]);
  });
});

it(
  "installs a published plugin by name, and runs a benchmark with its agent and op",
  async () => {
    const registry = await runServer({
      configPath: join(folder("registry"), "config.yaml"),
      storage: folder("registry/storage"),
      auth: { htpasswd: { file: join(folder("registry"), "htpasswd") } },
      packages: { "**": { access: "$all", publish: "$all" } },
      uplinks: {},
      max_body_size: "100mb",
      web: { enable: false },
      log: { type: "stdout", level: "fatal" },
    });
    const url = await listen(registry);
    onTestFinished(() => registry.close().closeAllConnections());
    const scopes = { "npm_config_@alidade:registry": url, "npm_config_@example:registry": url };
    const publish = (args, cwd) =>
      npm(["publish", ...args, "--registry", url, `--${url.slice("http:".length)}:_authToken=none`], cwd, scopes);

    const name = "@example/alidade-plugin-brief";
    const plugin = folder("plugin");
    await alidade(["init", "plugin", "--name", name], { cwd: plugin });
    await npm(["install", "--prefer-offline"], plugin, guard);
    await publish([], plugin);
    for (const tarball of tarballs) await publish([tarball], plugin);

    const spec = (await readFile(join(plugin, "benchmark.yaml"), "utf8")).replace("./src/index.ts", `"${name}"`);
    const cwd = folder("user", { ...EMPTY_PROJECT, "benchmark.yaml": spec });
    await npm(["install", "@alidade/cli", name], cwd, scopes);
    expect(await installed(cwd, "plugins", "benchmark.yaml")).toMatch(/agents +example-brief\.second-look/);
    expect(await trialsOf(cwd, "benchmark.yaml")).toMatchObject([
      { status: "passed", answer: "Canberra", checks: [{ op: "=" }, { op: "example-brief.max_words" }] },
    ]);
  },
  15 * MINUTES,
);
