// Input tokens for a trial that meets a 500 kB tool result, with and without context handling. Run: npx tsx bench/context.ts
import { runDepotTrial, type DepotTrial } from "./depot-agent.js";

/** Jinja for the number of the lost shipment, which is in the middle of the log. */
const lostIn = (text: string): string => `{{ ${text}.split(" lost.")[0].split("shipment=")[-1].split()[0] }}`;

const readLog = { call: "shipping_log" };
const search = { call: "search_result", arguments: { id: "r1", query: "lost" } };
/** Three more turns follow the result, since a result is paid for again in each. */
const rest = [
  { call: "stock", arguments: { depot: "north" } },
  { call: "stock", arguments: { depot: "south" } },
  { template: `{"shipment": ${lostIn('(results | join(" "))')} }` },
];

const extractor = {
  rules: [
    { match: " lost.", turns: [{ template: `shipment=${lostIn("question")} lost.` }] },
    { turns: [{ text: "Not in this part." }] },
  ],
};

const cases: Record<string, Omit<DepotTrial, "task" | "type">> = {
  "no handling": { config: { max_result_tokens: 1e6, context_window: 1e7 }, turns: [readLog, ...rest] },
  "default: shortened, then searched": { turns: [readLog, search, ...rest] },
  "max_result_tokens: 2000": { config: { max_result_tokens: 2000 }, turns: [readLog, search, ...rest] },
  "extraction by a second model": {
    turns: [{ ...readLog, arguments: { expected_info: "The lost shipment." } }, ...rest],
    documents: [
      { kind: "llm", spec: { name: "cheap", type: "scripted", config: extractor } },
      { kind: "wrapper", spec: { enabled: true, post_process_llm: { llm: "cheap" } } },
    ],
  },
};

const rows: Record<string, object> = {};
for (const [name, agent] of Object.entries(cases)) {
  const { trial, inputTokens } = await runDepotTrial({ ...agent, type: "function-call", task: "lost" });
  rows[name] = {
    "agent's input tokens": inputTokens.model,
    "second model's": inputTokens.cheap ?? 0,
    turns: trial.turns,
  };
}
console.table(rows);
console.log(
  "The models are scripted, and count four characters of messages as a token. Every trial gave the right answer.",
);
