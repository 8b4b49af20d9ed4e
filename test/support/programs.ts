import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";

export function findProgram(name: string): string | undefined {
  const versions = existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => Number(b) - Number(a))
    : [];
  return [...(process.env.PATH ?? "").split(delimiter), ...versions.map((each) => join(DEBIAN_POSTGRES, each, "bin"))]
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

const BLENDER_LIBRARIES =
  "GL.so.1 gomp.so.1 SM.so.6 Xfixes.so.3 Xi.so.6 xkbcommon.so.0 Xrender.so.1 Xt.so.6 Xxf86vm.so.1";

function canRunBlender(): boolean {
  const load = "import ctypes, ensurepip, sys; [ctypes.CDLL('lib' + name) for name in sys.argv[1:]]";
  const libraries = process.platform === "linux" ? BLENDER_LIBRARIES.split(" ") : [];
  return spawnSync("python3.11", ["-c", load, ...libraries]).status === 0;
}

/** What npm cannot install, and the test files under `packages` that need it. */
const NEEDS: { name: string; isHere: () => unknown; files: string[] }[] = [
  {
    name: "Chromium",
    isHere: () => findProgram("chromium"),
    files: [
      "core/test/reports/reports",
      "dsl/test/pipeline/playground",
      "universe/test/{browser/ops,corpus/corpus,servers/presets}",
      "web/test/dashboard/{accounts,authoring,results}",
    ],
  },
  {
    name: "Redis",
    isHere: () => findProgram("redis-server"),
    files: ["plugins/test/{contracts,memory/memory}", "web/test/queue/workers"],
  },
  {
    name: "Postgres",
    isHere: () => findProgram("initdb"),
    files: ["core/test/store/{real-runs,store}", "universe/test/servers/presets", "web/test/{api/api,queue/workers}"],
  },
  {
    name: "Python 3.11 and Blender's libraries",
    isHere: canRunBlender,
    files: ["universe/test/{blender/scenes,blender/server,blender/trials,corpus/corpus}"],
  },
];

/** Says which test files this machine cannot run, and gives their globs. `.ci/run` allows none. */
export function testsOutOfReach(): string[] {
  if (process.env.ALIDADE_TEST_EVERYTHING) return [];
  return NEEDS.filter(({ isHere }) => !isHere()).flatMap(({ name, files }) => {
    console.warn(`Skipped for want of ${name}, which .ci/run installs: ${files.join(", ")}`);
    return files.map((file) => `packages/${file}.test.ts`);
  });
}
