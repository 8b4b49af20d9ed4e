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
        const licences = [...folders]
          .sort()
          .map((folder) => `# ${folder.split("node_modules/").at(-1)}\n\n${licenceOf(folder)}`);
        if (licences.length === 0) return;
        mkdirSync(outDir, { recursive: true });
        writeFileSync(join(outDir, "THIRD-PARTY-LICENCES.txt"), licences.join("\n\n"));
      });
    },
  };
}

/** Some packages state their licence only in their manifest. */
function licenceOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8");
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  if (files.length > 0) return files.map(read).join("\n\n");
  const { license, author, repository } = JSON.parse(read("package.json")) as Record<string, unknown>;
  if (!license) throw new Error(`${folder} states no licence, so it cannot be bundled.`);
  return JSON.stringify({ license, author, repository }, null, 2);
}
