import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

// An install from git gives one package, `alidade`, with ours bundled inside it where no other code can import them.
// This writes a subpath for each of their entry points: `alidade/core` for `@alidade/core`.

interface Manifest {
  name: string;
  workspaces: string[];
  exports?: object;
}

const manifestOf = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;

function write(name: string, text: string): void {
  mkdirSync(dirname(join("dist", name)), { recursive: true });
  writeFileSync(join("dist", name), text);
}

rmSync("dist", { recursive: true, force: true });
for (const { name, exports = {} } of manifestOf(".").workspaces.map(manifestOf)) {
  for (const specifier of Object.keys(exports).map((subpath) => name + subpath.slice(1))) {
    for (const extension of [".js", ".d.ts"]) {
      write(specifier.replace("@alidade/", "") + extension, `export * from "${specifier}";\n`);
    }
  }
}
