import type { JournalEvent, Store, TrialResult } from "@alidade/core";

const TRIALS_PER_GROUP = 8;
const folder = "/bench";

/** A tool call and a verdict. */
function eventsOf(position: number): JournalEvent[] {
  const status = position % 3 === 0 ? "failed" : "passed";
  const result: TrialResult = {
    id: (Math.imul(position, 2654435761) >>> 0).toString(16),
    benchmark: "bench",
    agent: "solver",
    task: `tasks.jsonl#${position + 1}`,
    attempt: 1,
    category: `category ${position % 6}`,
    position,
    status,
    stop: "answered",
    answer: `{"total": ${position}}`,
    checks: [{ func: "json -> get(total)", op: "=", status, reason: "" }],
    error: null,
    usage: { input: 900, cachedInput: 0, output: 60, reasoning: 0 },
    cost: 0.002,
    turns: 2,
    callsPerTurn: [1],
    tools: { "calculator.calculate": { calls: 1, errors: 0, badArguments: 0, ms: 2, tokens: 3 } },
    ms: 800,
  };
  const place = { at: Date.now(), trial: result.id, path: "" };
  const call = {
    key: "k",
    ms: 2,
    call: 0,
    server: "calculator",
    tool: "calculate",
    arguments: { expression: "1 + 1" },
  };
  return [
    { ...place, type: "trial.start", identity: result, question: "What is the total?", directory: folder },
    { ...place, type: "tool", ...call, result: { content: [{ type: "text", text: "2" }], isError: false } },
    { ...place, type: "trial.end", result },
  ];
}

/** Writes a made-up run, in groups as a real one would. */
export async function appendRun(store: Store, runId: string, trials: number): Promise<void> {
  const header = { invocation: { cwd: folder, specs: [] }, benchmarks: [], agents: [], notes: [], planned: trials };
  const provenance = { alidade: "", llms: {}, agents: {}, benchmarks: {}, tasks: {}, plugins: {}, servers: {} };
  await store.append(runId, [{ type: "run.start", at: Date.now(), header: { mode: "live", ...header }, provenance }]);
  for (let first = 0; first < trials; first += TRIALS_PER_GROUP) {
    const size = Math.min(TRIALS_PER_GROUP, trials - first);
    await store.append(runId, Array.from({ length: size }, (_, index) => eventsOf(first + index)).flat());
  }
  await store.append(runId, [{ type: "run.end", at: Date.now(), status: "finished" }]);
}
