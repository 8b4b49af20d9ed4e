import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";

import type { Plugin } from "esbuild";
import { defineConfig, type Options } from "tsup";

import { withSlimChevrotain } from "./packages/dsl/build/slim-chevrotain.js";
import { bundledLicences } from "./scripts/bundled-licences.js";

/** Bundled for speed, and installed too, since public types name them. */
const INSTALLED_FOR_TYPES = ["kysely", "zod"];

/** As published, zod is a hundred modules. Our packages and the SDKs in them share one bundled copy. */
const sharedZod: Plugin = {
  name: "shared-zod",
  setup(build) {
    build.onResolve({ filter: /^zod(\/v4)?$/ }, () => ({ path: "@alidade/dsl/zod", external: true }));
  },
};

/** Bundled CommonJS has no `require` with which to reach Node's own modules. */
const requiredBuiltins: Plugin = {
  name: "required-builtins",
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind === "require-call" && (isBuiltin(path) || path.startsWith("node:")) ? { path, namespace: "builtin" } : null,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/**
 * A package's `dependencies` are installed beside it. Whatever else it imports is bundled, which suits libraries of
 * hundreds of modules: Node takes several times longer to find those than to run them.
 */
function build(name: string, own: Options = {}): Options {
  const manifest = readFileSync(`packages/${name}/package.json`, "utf8");
  const { exports, dependencies } = JSON.parse(manifest) as { exports?: object; dependencies: object };
  const entries = exports ? Object.keys(exports).map((subpath) => `${subpath}/index`.slice(2)) : ["main"];
  const outDir = `packages/${name}/dist`;
  return {
    name,
    entry: Object.fromEntries(entries.map((entry) => [entry, `packages/${name}/src/${entry}.ts`])),
    outDir,
    format: "esm",
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    external: Object.keys(dependencies).filter((dependency) => !INSTALLED_FOR_TYPES.includes(dependency)),
    esbuildOptions(options) {
      options.mainFields = ["module", "main"];
      // Node keeps each module's text in memory. Names stay, and lines stay short, for the sake of stack traces.
      options.minifyWhitespace = true;
      options.lineLimit = 160;
    },
    ...own,
    esbuildPlugins: [...(own.esbuildPlugins ?? [sharedZod]), requiredBuiltins, bundledLicences(outDir)],
  };
}

export default defineConfig([
  build("dsl", withSlimChevrotain),
  build("core"),
  build("plugins"),
  build("universe"),
  build("web", { clean: ["!dashboard/**"] }),
  build("cli"),
]);
