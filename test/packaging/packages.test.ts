import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";

import { VERSION } from "@alidade/core";
import { build } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";
import { execute, pack, PACKAGES, scratchFolders, tool } from "#test/npm.js";

const folder = scratchFolders();
const read = (...path) => readFileSync(join(...path), "utf8");
const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

let tarballs;
beforeAll(async () => void (tarballs = await pack(folder("tarballs"))));

describe.each(PACKAGES)("$name", ({ name, version, folder: source, dependencies, exports }) => {
  const tarball = () => tarballs.find((path) => path.endsWith(`${name.slice(1).replace("/", "-")}-${version}.tgz`));
  const dist = join(source, "dist");
  const chunks = () =>
    readdirSync(dist, { recursive: true })
      .filter((file) => file.endsWith(".js") && !file.startsWith("dashboard"))
      .map((file) => join(dist, file));

  it("passes publint", async () => {
    expect(await execute(tool("publint"), ["--strict", tarball()])).not.toMatch(/Errors|Warnings/);
  });

  it("passes attw", async () => {
    const report = await execute(tool("attw"), [tarball(), "--profile", "esm-only", "--no-definitely-typed"]);
    expect(report).toMatch(exports ? /node16 \(from ESM\)/ : /does not contain types/);
  });

  it("has the project's version and licence, a README, and none of its sources or tests", async () => {
    expect(version).toBe(VERSION);
    expect(read(source, "LICENSE")).toBe(read(repositoryPath("LICENSE")));
    const files = (await execute("tar", ["-tzf", tarball()])).split("\n");
    expect(files).toEqual(expect.arrayContaining(["package/LICENSE", "package/README.md"]));
    expect(files.filter((file) => /^package\/(src|test)\/|\.tsbuildinfo$|\.env$/.test(file))).toEqual([]);
  });

  it("imports no package that it does not depend on", async () => {
    const options = { bundle: true, packages: "external", platform: "node", format: "esm", logLevel: "silent" };
    const { metafile } = await build({
      ...options,
      entryPoints: chunks(),
      external: ["./*", "../*"],
      outdir: "unused",
      tsconfigRaw: {},
      write: false,
      metafile: true,
    });
    const imported = Object.values(metafile.outputs)
      .flatMap(({ imports }) => imports.map(({ path }) => path))
      .filter((path) => !path.startsWith(".") && !isBuiltin(path));
    expect([...new Set(imported.map(packageOf))].filter((one) => !(one in dependencies))).toEqual([]);
  });

  it("ships the licence of each library that it bundles", () => {
    const sources = chunks().flatMap((chunk) => [...read(chunk).matchAll(/^\/\/ \S*node_modules\/(\S+)$/gm)]);
    const notices = join(dist, "THIRD-PARTY-LICENCES.txt");
    const listed = existsSync(notices) ? read(notices).split("\n") : [];
    const bundled = [...new Set(sources.map(([, path]) => packageOf(path)))];
    expect(bundled.filter((library) => !listed.includes(`# ${library}`))).toEqual([]);
  });

  // npm leaves a workspace's own node_modules out of the package that an install from git gets.
  it("has each of its dependencies at the top of node_modules", () => {
    expect(Object.keys(dependencies).filter((one) => existsSync(join(source, "node_modules", one)))).toEqual([]);
  });
});

it.each([...PACKAGES.find(({ name }) => name === "@alidade/dsl").entries, "@alidade/core/reports"])(
  "%s bundles for a browser",
  async (entry) => {
    const { outputFiles } = await build({
      stdin: { contents: `export * from "${entry}";`, resolveDir: repositoryPath() },
      bundle: true,
      platform: "browser",
      format: "esm",
      tsconfigRaw: {},
      write: false,
      logLevel: "silent",
    });
    expect(outputFiles[0].text).not.toMatch(/getBuiltinModule|\bprocess\.(env|cwd|platform)|\bBuffer\.from/);
  },
);
