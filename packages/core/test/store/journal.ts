export const provenance = (changes = {}) => ({
  alidade: "0.1.0",
  llms: {},
  agents: {},
  benchmarks: { bench: {} },
  tasks: {},
  plugins: {},
  servers: {},
  ...changes,
});

export const runStart = ({ at = 1000, inputs = {}, ...header } = {}) => ({
  type: "run.start",
  at,
  header: {
    mode: "live",
    invocation: { cwd: "/project", specs: ["/project/bench.yaml"] },
    benchmarks: [{ name: "bench", description: "" }],
    agents: [{ name: "solver", models: ["openai/gpt-5"] }],
    notes: [],
    planned: 1,
    ...header,
  },
  provenance: provenance(inputs),
});

export function trial(position, status = "passed", changes = {}) {
  const { attempt = 1, agent = "solver", benchmark = "bench" } = changes;
  return {
    id: `${benchmark}-${agent}-${position}-${attempt}`,
    benchmark,
    agent,
    task: `tasks/${position}.json`,
    attempt,
    category: "general",
    position,
    status,
    stop: status === "errored" ? "error" : "answered",
    answer: status === "errored" ? null : `answer ${position}`,
    checks: [{ func: "raw", op: "=", status, reason: status === "failed" ? "got 1, expected 2" : "" }],
    error: status === "errored" ? { code: "provider-failed", message: "HTTP 500" } : null,
    usage: { input: 40, cachedInput: 60, output: 20, reasoning: 30 },
    cost: 0.25,
    turns: 2,
    callsPerTurn: [2],
    tools: { "calc.add": { calls: 2, errors: 1, badArguments: 0, ms: 10, tokens: 7 } },
    ms: 1500,
    ...changes,
  };
}

export const trialEnd = (result, at = 2000) => ({ type: "trial.end", at, trial: result.id, path: "", result });

export const modelCall = (trialId, changes = {}) => ({
  type: "model",
  at: 1500,
  trial: trialId,
  path: "",
  key: "k",
  ms: 100,
  call: 0,
  llm: "main",
  provider: "openai",
  model: "gpt-5",
  request: { messages: [{ role: "user", text: "What is 1 + 1?" }] },
  reply: {
    message: { role: "assistant", text: "2", toolCalls: [] },
    finish: "stop",
    usage: { input: 40, cachedInput: 60, output: 20, reasoning: 30 },
  },
  cost: 0.25,
  ...changes,
});
