import { defineConfig, type Options } from "tsup";

import core from "./packages/core/package.json" with { type: "json" };
import dsl from "./packages/dsl/package.json" with { type: "json" };
import plugins from "./packages/plugins/package.json" with { type: "json" };
import universe from "./packages/universe/package.json" with { type: "json" };
import web from "./packages/web/package.json" with { type: "json" };

function build(name: string, entries: string[]): Options {
  return {
    name,
    entry: Object.fromEntries(entries.map((entry) => [entry, `packages/${name}/src/${entry}.ts`])),
    outDir: `packages/${name}/dist`,
    format: "esm",
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    external: [/^(?!packages\/)[^./]/],
  };
}

/** One entry per subpath in the package's `exports`. */
function entriesOf({ exports }: { exports: object }): string[] {
  return Object.keys(exports).map((subpath) => `${subpath}/index`.slice(2));
}

export default defineConfig([
  ...Object.entries({ dsl, core, plugins, universe, web }).map(([name, manifest]) => build(name, entriesOf(manifest))),
  build("cli", ["main"]),
]);
