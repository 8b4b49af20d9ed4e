// Every feature at a size and at ten times that size, through the build: npx tsx bench/scale.ts [--only PATTERN]
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { agentScenarios } from "./scale/agents.js";
import { checkScenarios } from "./scale/check.js";
import { graphScenarios } from "./scale/graphs.js";
import { languageServerScenarios } from "./scale/language-server.js";
import { largeRunScenario } from "./scale/large-run.js";
import type { Scenario } from "./scale/scenario.js";
import { compileScript, openArena } from "./suite/arena.js";
import { inFolder, measureIn, type Measurement } from "./suite/measure.js";

const { values } = parseArgs({ options: { only: { type: "string", default: "" } } });
const only = new RegExp(values.only, "i");

type Figures = Measurement & { stored: number };

function storedMegabytes(folder: string): number {
  const sizeOf = (name: string): number =>
    statSync(join(folder, ".alidade", name), { throwIfNoEntry: false })?.size ?? 0;
  return (sizeOf("alidade.db") + sizeOf("alidade.db-wal")) / 2 ** 20;
}

/** The figures of each chosen case, by name. */
async function figuresAt(size: number, scenario: Scenario): Promise<Map<string, Figures>> {
  const { files, cases } = scenario.at(size);
  const chosen = cases.filter(({ name }) => only.test(name));
  const figures = new Map<string, Figures>();
  if (chosen.length === 0) return figures;
  await inFolder(files, async (folder) => {
    for (const { name, job } of cases) {
      if (!only.test(name) && !chosen.some(({ needs }) => needs?.includes(name))) continue;
      const before = storedMegabytes(folder);
      const measured = await measureIn(folder, job);
      if (only.test(name)) figures.set(name, { ...measured, stored: storedMegabytes(folder) - before });
    }
  });
  return figures;
}

function rowOf(name: string, { size, unit }: Scenario, small: Figures, large: Figures): string {
  const both = (key: keyof Figures, digits: number): string =>
    `${small[key].toFixed(digits)} → ${large[key].toFixed(digits)}`;
  const cells = [
    name,
    `${size.toLocaleString("en")} → ${(10 * size).toLocaleString("en")} ${unit}`,
    both("wall", 2),
    both("cpu", 2),
    both("megabytes", 0),
    large.stored > 0 ? both("stored", 1) : "",
    (large.wall / small.wall).toFixed(1),
    (large.cpu / small.cpu).toFixed(1),
  ];
  return `| ${cells.join(" | ")} |`;
}

const arena = await openArena();
const scenarios = [
  ...agentScenarios(arena),
  ...graphScenarios,
  ...checkScenarios,
  ...languageServerScenarios,
  largeRunScenario(arena, await compileScript("bench/scale/library.ts")),
];

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Case | Size | Wall s | CPU s | Peak MB | Stored MB | Wall growth | CPU growth |");
console.log("|---|---|---|---|---|---|---|---|");
for (const scenario of scenarios) {
  const small = await figuresAt(scenario.size, scenario);
  const large = await figuresAt(10 * scenario.size, scenario);
  for (const [name, figures] of small) console.log(rowOf(name, scenario, figures, large.get(name)!));
}
arena.model.close();
