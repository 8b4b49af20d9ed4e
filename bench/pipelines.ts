// Compiled pipelines beside JMESPath, CEL and JSONata, in runs per second. Run with `npx tsx bench/pipelines.ts`.
import { deepStrictEqual } from "node:assert";

import { compile } from "@alidade/dsl";
import { compile as compileJmesPath, TreeInterpreter } from "@jmespath-community/jmespath";
import { parse as parseCel } from "@marcbachmann/cel-js";
import jsonata from "jsonata";

type Data = { x: { y: number[] }[] };

const ROUNDS = 7;
const ROUND_MS = 200;

const pipeline = compile("get(x) -> foreach -> get(y) -> len");
const jmesPath = compileJmesPath("x[*].length(y)");
const cel = parseCel("x.map(item, size(item.y))");
const ata = jsonata("x.$count(y)");

const ENGINES: Record<string, (data: Data) => unknown> = {
  Alidade: (data) => pipeline.run(data),
  JMESPath: (data) => TreeInterpreter.search(jmesPath, data),
  CEL: (data) => cel(data) as unknown,
  JSONata: (data) => ata.evaluate(data),
};

/** By CPU time, so that a busy machine slows no engine more than another. */
async function runsPerSecond(run: (data: Data) => unknown, data: Data): Promise<number> {
  const batch = Math.ceil(3000 / data.x.length);
  const before = process.cpuUsage();
  let runs = 0;
  for (const end = performance.now() + ROUND_MS; performance.now() < end; runs += batch) {
    for (let index = 0; index < batch; index++) {
      const result = run(data);
      if (result instanceof Promise) await result;
    }
  }
  const { user, system } = process.cpuUsage(before);
  return (runs * 1e6) / (user + system);
}

const rows = [];
for (const elements of [3, 10_000]) {
  const data = { x: Array.from({ length: elements }, (_, index) => ({ y: Array<number>(2 + (index % 3)).fill(1) })) };
  const lengths = data.x.map(({ y }) => y.length);
  const rounds = new Map(Object.keys(ENGINES).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(ENGINES)) {
      deepStrictEqual(Array.from((await run(data)) as unknown[], Number), lengths);
      rounds.get(name)!.push(await runsPerSecond(run, data));
    }
  }
  const medians = [...rounds].map(
    ([name, rates]) => [name, Math.round(rates.sort((a, b) => a - b)[ROUNDS >> 1]!)] as const,
  );
  const [ours = 0, ...peers] = medians.map(([, rate]) => rate);
  rows.push({
    elements,
    ...Object.fromEntries(medians),
    "times the best peer": +(ours / Math.max(...peers)).toFixed(1),
  });
}
console.table(rows);
