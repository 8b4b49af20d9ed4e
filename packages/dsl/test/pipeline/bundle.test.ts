import { gzipSync } from "node:zlib";

import { parsePipeline } from "@alidade/dsl";
import { build } from "esbuild";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";

import { repositoryPath } from "#test/command.js";

import { anyPipeline, seeded, tokenSoup } from "./arbitraries.js";

let bundle, inputs;

beforeAll(async () => {
  const entryPoints = [repositoryPath("packages/dsl/dist/index.js")];
  const built = await build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    write: false,
    metafile: true,
  });
  [bundle] = built.outputFiles;
  inputs = Object.keys(built.metafile.inputs);
});

test("the built entry point, with every export, is at most 45 kB gzipped", () => {
  expect(gzipSync(bundle.contents).length).toBeLessThanOrEqual(45_000);
});

test("it imports no package, and has no Node API and no code generation", () => {
  expect(inputs.filter((path) => path.includes("node_modules"))).toEqual([]);
  expect(bundle.text.match(/\b(eval|Function|require)\(|\b(process|Buffer)\./g)).toBeNull();
});

test("its reduced Chevrotain parses as the published one does", async () => {
  const built = await import(repositoryPath("packages/dsl/dist/index.js"));
  fc.assert(
    fc.property(
      fc.oneof(anyPipeline, tokenSoup),
      (text) => void expect(built.parsePipeline(text)).toEqual(parsePipeline(text)),
    ),
    seeded(3000),
  );
});
