// CPU time to compile a benchmark, by the number of its tasks. Run with `npx tsx bench/compile.ts`.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { loadProgram, Registry } from "@alidade/core";
import { builtins } from "@alidade/plugins";

const SPEC = `
kind: llm
spec: { name: model, type: openai }
---
kind: agent
spec: { name: helper, type: function-call, config: { llm: model } }
---
kind: benchmark
spec: { tasks: [tasks/*] }
`;

function taskText(index: number): string {
  return JSON.stringify({
    question: `Question ${index}. ${"Which cities lie on the route, and how far apart are they? ".repeat(5)}`,
    output_format: { city: "<name>", stops: [{ name: "<name>" }] },
    use_specified_server: true,
    mcp_servers: [{ name: "date" }, { name: "calculator" }],
    evaluators: [
      { func: "json -> get(city)", op: "=", value: `City ${index}` },
      { func: "json -> get(stops) -> len", op: ">=", value: (index % 7) + 1 },
    ],
  });
}

async function measure(count: number, layout: "files" | "lines"): Promise<number> {
  const cwd = mkdtempSync(join(tmpdir(), "alidade-bench-"));
  try {
    mkdirSync(join(cwd, "tasks"));
    const texts = Array.from({ length: count }, (_, index) => taskText(index));
    if (layout === "lines") writeFileSync(join(cwd, "tasks/all.jsonl"), texts.join("\n"));
    else texts.forEach((text, index) => writeFileSync(join(cwd, `tasks/${index}.json`), text));

    const services = { environment: { cwd, variables: {} }, registry: new Registry([builtins]) };
    const before = process.cpuUsage();
    const { program, diagnostics } = await loadProgram({ text: SPEC }, {}, services);
    const { user, system } = process.cpuUsage(before);
    if (program?.benchmarks[0]?.tasks.length !== count) throw new Error(JSON.stringify(diagnostics[0]));
    return Math.round((user + system) / 1000);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

await measure(100, "lines");
const rows = [];
for (const tasks of [1000, 10_000, 20_000]) {
  rows.push({
    tasks,
    "JSON Lines, ms": await measure(tasks, "lines"),
    "a file each, ms": await measure(tasks, "files"),
  });
}
console.table(rows);
