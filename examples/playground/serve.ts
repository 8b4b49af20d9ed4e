// Bundles the playground and serves it on loopback: `npx tsx examples/playground/serve.ts [port]`.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const MEDIA_TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const { outputFiles } = await build({
  entryPoints: ["page.ts", "worker.ts", "style.css", "index.html"].map(beside),
  loader: { ".html": "copy" },
  // Without the repository's path aliases, `@alidade/dsl` is the built package, as it is for any host.
  tsconfigRaw: {},
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  outdir: beside("dist"),
  write: false,
});
const files = new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));

// A worker takes its policy from its own response, not from the page.
const [policy] = /default-src[^"]+/.exec(readFileSync(beside("index.html"), "utf8"))!;

const server = createServer(({ url }, response) => {
  const path = url === "/" ? "/index.html" : url!;
  if (!files.has(path)) return void response.writeHead(404).end();
  response.writeHead(200, {
    "content-type": `${MEDIA_TYPES[extname(path)]}; charset=utf-8`,
    "content-security-policy": policy,
  });
  response.end(files.get(path));
});
server.listen(Number(process.argv[2] ?? 0), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
