// Alidade beside its peers, in one run. Needs Linux, Python 3.11 and, for the peers, Node 22.22 or later.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { leaveTheNetwork, openArena } from "./suite/arena.js";
import { TOOL_TURNS } from "./suite/chain.js";
import { alidade, type Contestant, inspect, mcpUniverse, promptfoo, vercel } from "./suite/contestants.js";
import { installOurselves, installPeers, PEERS } from "./suite/install.js";
import { alidadeJob, inRepository, measure, type Measurement, nodeJob } from "./suite/measure.js";

const TASKS = 200;

/** A slow peer runs fewer tasks, once, and its time beyond start-up is scaled up. */
const ENTRIES: Record<string, { contestant: Contestant; tasks?: number }> = {
  Alidade: { contestant: alidade() },
  "Alidade, 64": { contestant: alidade("--concurrency", "64") },
  "Vercel AI SDK, 64": { contestant: vercel(64) },
  "Vercel AI SDK, 200": { contestant: vercel(200) },
  promptfoo: { contestant: promptfoo(), tasks: 40 },
  "promptfoo, 200": { contestant: promptfoo("-j", "200", "--no-cache", "--no-table") },
  "Inspect AI": { contestant: inspect(), tasks: 100 },
  "Inspect AI, 200": { contestant: inspect(200), tasks: TASKS },
  "MCP-Universe": { contestant: mcpUniverse, tasks: 16 },
};

const { values } = parseArgs({
  options: { only: { type: "string", default: "" }, rounds: { type: "string", default: "3" } },
});
leaveTheNetwork(() => {
  installPeers();
  if (!values.only) installOurselves();
});
const arena = await openArena();

interface Row {
  startUp: number;
  instant: number;
  slow: number;
  cpuPerStep: number;
  megabytes: number;
}

async function rowOf({ contestant, tasks }: (typeof ENTRIES)[string]): Promise<Row> {
  const count = tasks ?? TASKS;
  const run = (latency: number, taskCount: number, turns?: number): Promise<Measurement> => {
    arena.model.latency = latency;
    return measure(contestant(arena.suite(taskCount, { turns })), tasks && taskCount > 1 ? 1 : Number(values.rounds));
  };
  const startUp = (await run(0, 1, 0)).wall;
  const [instant, slow] = [await run(0, count), await run(0.2, count)];
  const larger = tasks ? undefined : await run(0, 5 * count);
  const cpu = larger ? (larger.cpu - instant.cpu) / (4 * count) : (instant.cpu - (await run(0, 1)).cpu) / (count - 1);
  const scaled = ({ wall }: Measurement): number => startUp + ((wall - startUp) * TASKS) / count;
  return {
    startUp,
    instant: scaled(instant),
    slow: scaled(slow),
    cpuPerStep: (1000 * cpu) / (TOOL_TURNS + 1),
    megabytes: slow.megabytes,
  };
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log(
  "| | One step, s | Suite at 0 ms, s | Suite at 200 ms, s | CPU per added step, ms | Peak MB |\n|---|---|---|---|---|---|",
);
const rows = new Map<string, Row>();
for (const [name, entry] of Object.entries(ENTRIES)) {
  if (!new RegExp(values.only).test(name)) continue;
  const row = await rowOf(entry);
  rows.set(name, row);
  const cells = [row.startUp, row.instant, row.slow, row.cpuPerStep].map((figure) => figure.toFixed(2));
  console.log(`| ${name} | ${cells.join(" | ")} | ${row.megabytes.toFixed(0)} |`);
}

const of = (name: string, key: keyof Row): number => rows.get(name)?.[key] ?? NaN;
const ratio = (peer: string, key: keyof Row, ours = "Alidade"): number => of(peer, key) / of(ours, key);
const peakWith = async (tasks: number): Promise<number> => (await measure(alidade()(arena.suite(tasks)), 1)).megabytes;
const megabytesIn = (folder: string): number =>
  existsSync(folder) ? parseInt(execFileSync("du", ["-sm", folder], { encoding: "utf8" })) : NaN;
const corpus = inRepository("../shared/mcp-universe/corpus");
const checkCorpus = { ...alidadeJob("check", corpus, "--json"), verify: (stdout: string) => void JSON.parse(stdout) };
arena.model.latency = 0;

const targets: [what: string, measured: number, bound: "at least" | "at most", target: number][] = [
  [
    "Vercel AI SDK's CPU per step ÷ ours, 64 at once",
    ratio("Vercel AI SDK, 64", "cpuPerStep", "Alidade, 64"),
    "at least",
    2,
  ],
  ["MCP-Universe's time at 200 ms ÷ ours", ratio("MCP-Universe", "slow"), "at least", 50],
  ["promptfoo's default time at 200 ms ÷ ours", ratio("promptfoo", "slow"), "at least", 10],
  ["promptfoo's best time at 200 ms ÷ ours", ratio("promptfoo, 200", "slow"), "at least", 2],
  ["promptfoo's peak memory ÷ ours", ratio("promptfoo, 200", "megabytes"), "at least", 2],
  ["Our peak memory at 10,000 trials ÷ at 1,000", (await peakWith(10_000)) / (await peakWith(1000)), "at most", 1.5],
  [
    "`--help` ÷ `node -e 0`",
    (await measure(alidadeJob("--help"), 21)).wall / (await measure(nodeJob("-e", "0"), 21)).wall,
    "at most",
    2.5,
  ],
  ["promptfoo's one-step run ÷ ours", ratio("promptfoo", "startUp"), "at least", 2],
  [
    "promptfoo's one-step run ÷ our `check` of the corpus",
    existsSync(corpus) ? of("promptfoo", "startUp") / (await measure(checkCorpus)).wall : NaN,
    "at least",
    2,
  ],
  [
    "promptfoo's install ÷ ours",
    megabytesIn(join(PEERS, "promptfoo/node_modules")) / megabytesIn(join(PEERS, "alidade/node_modules")),
    "at least",
    4,
  ],
];
console.log("\n| Ratio | Measured | Target | |\n|---|---|---|---|");
for (const [what, measured, bound, target] of targets.filter(([, measured]) => !Number.isNaN(measured))) {
  const isMet = bound === "at least" ? measured >= target : measured <= target;
  console.log(`| ${what} | ${measured.toFixed(2)} | ${bound} ${target} | ${isMet ? "met" : "missed"} |`);
}
arena.model.close();
