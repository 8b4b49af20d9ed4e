import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Plugin } from "esbuild";

/** Writes the licence of every package that a build takes code from, beside that build. */
export function bundledLicences(outDir: string): Plugin {
  return {
    name: "bundled-licences",
    setup(build) {
      build.onEnd(({ metafile }) => {
        const inputs = Object.keys(metafile?.inputs ?? {});
        const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
        const licences = [...folders].sort().flatMap((folder) =>
          readdirSync(folder)
            .filter((name) => /^(licen[cs]e|notice)/i.test(name))
            .map((name) => `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`),
        );
        if (licences.length === 0) return;
        mkdirSync(outDir, { recursive: true });
        writeFileSync(join(outDir, "THIRD-PARTY-LICENCES.txt"), licences.join("\n\n"));
      });
    },
  };
}
