// Wall time for four 1 s look-ups, made in one turn or one to a turn. Run: npx tsx bench/wide.ts
import { runDepotTrial, type DepotTrial } from "./depot-agent.js";

const calls = ["north", "south", "east", "west"].map((depot) => ({ call: "stock", arguments: { depot } }));
const answer = { template: '{"crates": {{ values | sum }} }' };

const cases: Record<string, Omit<DepotTrial, "task">> = {
  serial: { type: "function-call", turns: [...calls, answer] },
  wide: { type: "wide", config: { scheduler_mode: "constant", width: 4 }, turns: [{ calls }, answer] },
};

const rows: Record<string, object> = {};
for (const [name, agent] of Object.entries(cases)) {
  const { trial } = await runDepotTrial({ ...agent, task: "total", env: { LOOK_UP_MS: "1000" } });
  rows[name] = {
    "wall ms": trial.ms,
    turns: trial.turns,
    "calls per turn": trial.callsPerTurn.join(" "),
    "input tokens": trial.usage.input,
  };
}
console.table(rows);
console.log("The model is scripted and replies at once, so this is the time of the tools and the runtime.");
