import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";

import { repositoryPath } from "#test/command.js";
import { pythonWith } from "#test/python.js";
import { serve } from "#test/stand-in.js";

const testScript = (name) => repositoryPath(`packages/universe/test/blender/${name}`);

const ASSETS = {
  studio: { name: "Studio", type: 0, categories: ["indoor", "studio"], tags: ["lamp"], download_count: 5 },
  meadow: { name: "Meadow", type: 0, categories: ["outdoor"], tags: ["grass"], download_count: 9 },
  bricks: { name: "Bricks", type: 1, categories: ["brick"], tags: ["red"], download_count: 7 },
  crate: { name: "Crate", type: 2, categories: ["props"], tags: ["wood"], download_count: 1 },
};
const TYPES = ["hdris", "textures", "models"];

/** Poly Haven's API, as its swagger.yml describes it. */
function polyHaven(folder, { path, query, headers }) {
  const [, route, name] = path.split("/");
  const file = (name, more) => ({ url: `http://${headers.host}/dl/${name}`, md5: "", size: 1, ...more });
  const sized = (formats) => ({ "1k": formats, "2k": formats });
  const ofType = (type) => Object.entries(ASSETS).filter(([, asset]) => type === "all" || TYPES[asset.type] === type);
  if (route === "types") return TYPES;
  if (route === "dl") return new Response(readFileSync(join(folder, basename(name))));
  if (route === "assets") {
    const wanted = query.categories?.split(",") ?? [];
    return Object.fromEntries(
      ofType(query.type).filter(([, { categories }]) => wanted.every((one) => categories.includes(one))),
    );
  }
  if (route === "categories") {
    const all = ofType(name).flatMap(([, { categories }]) => ["all", ...categories]);
    return Object.fromEntries(all.map((category) => [category, all.filter((other) => other === category).length]));
  }
  const maps = ["Diffuse", "nor_dx", "nor_gl", "Rough", "AO", "Displacement", "arm"];
  const gltf = sized({ gltf: file("crate.gltf", { include: { "crate.bin": file("crate.bin") } }) });
  return [
    { hdri: sized({ hdr: file("sky.hdr") }), tonemapped: file("map.jpg") },
    { ...Object.fromEntries(maps.map((map) => [map, sized({ jpg: file("map.jpg") })])), gltf },
    { gltf, Diffuse: sized({ jpg: file("map.jpg") }) },
  ][ASSETS[name]?.type];
}

/** Real Blender 4.4 behind a `blender` executable, a folder to save in, and Poly Haven. Call it in `beforeAll`. */
export async function startBlender() {
  // This Blender is built for Python 3.11 and NumPy 1.
  const bin = await pythonWith(["bpy==4.4.0", "numpy==1.26.4"], { python: "python3.11" });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "alidade-test-blender-")));
  const executable = join(folder, "blender");
  writeFileSync(executable, `#!/bin/sh\nexec "${bin}/python" -B "${testScript("executable.py")}" "$@"\n`, {
    mode: 0o755,
  });
  /** Runs one of the tests' own scripts inside Blender. */
  const run = (script, { cwd = folder, env } = {}) =>
    promisify(execFile)(executable, ["--python-exit-code", "1", "--python", testScript(script)], {
      cwd,
      env: { HOME: folder, ...env },
      maxBuffer: Infinity,
    });
  await run("make_assets.py");
  mkdirSync(join(folder, "checkout"));
  const service = await serve((request) => polyHaven(folder, request));
  return {
    env: { BLENDER_APP_PATH: executable, MCPUniverse_DIR: join(folder, "checkout"), POLYHAVEN_BASE_URL: service.url },
    folder,
    run,
    polyHaven: service,
    async close() {
      await service.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
