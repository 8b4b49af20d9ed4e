import { specText } from "../../test/support/spec.js";

// A made-up benchmark for the pictures. Its models are scripted, and its prices invented.

const STOCK = { north: 120, south: 45, east: 230, west: 17 };
const DEPOTS = Object.entries(STOCK);

const CATEGORIES = {
  totals: { ask: "do they hold in all", filter: "sum", of: (all: number[]) => all.reduce((a, b) => a + b), misses: 1 },
  largest: { ask: "does the fullest hold", filter: "max", of: (all: number[]) => Math.max(...all), misses: 0 },
  smallest: { ask: "does the emptiest hold", filter: "min", of: (all: number[]) => Math.min(...all), misses: 2 },
  "spare room": {
    ask: "more fit, at 250 each",
    filter: "",
    of: (all: number[]) => all.reduce((a, b) => a + 250 - b, 0),
    misses: 4,
  },
};

/** `slips` is how many tasks in twelve it leaves a depot out of, beyond those that the category costs everyone. */
const AGENTS = [
  { name: "wide", type: "wide", slips: 0, price: { input: 3, output: 15 } },
  { name: "stepwise", type: "function-call", slips: 2, price: { input: 3, output: 15 } },
  { name: "thrifty", type: "function-call", slips: 5, price: { input: 0.4, output: 2 } },
];

const TASKS = Object.entries(CATEGORIES).flatMap(([category, { ask, filter, of, misses }]) =>
  Array.from({ length: 12 }, (_, index) => {
    const depots = DEPOTS.filter((_depot, at) => at !== index % 6);
    const question = `Order ${category.length * 100 + index}: of the ${depots.map(([name]) => name).join(", ")} depots, how many crates ${ask}?`;
    const path = `tasks/${category.replace(" ", "-")}-${index + 1}.json`;
    return {
      path,
      category,
      question,
      depots,
      filter,
      luck: ((index * 5 + 4) % 12) - misses,
      crates: of(depots.map(([, crates]) => crates)),
    };
  }),
);

function ruleOf(
  { question, depots, filter, luck }: (typeof TASKS)[number],
  { type, slips }: (typeof AGENTS)[number],
): object {
  const asked = luck < slips ? depots.slice(0, -1) : depots;
  const calls = asked.map(([depot]) => ({ call: "stock", arguments: { depot } }));
  const sum = filter ? `values | ${filter}` : `${250 * asked.length} - (values | sum)`;
  const lookUps =
    type === "wide" ? [{ calls, reasoning: "No look-up depends on another, so I ask for all at once." }] : calls;
  const turns = [...lookUps, { template: `{"crates": {{ ${sum} }}}` }];
  return { match: question, turns: turns.map((turn) => ({ ...turn, delay: 0.2 })) };
}

/** Files by path. `plugin` is the examples' depot server. */
export function depotFiles(plugin: string): Record<string, string> {
  const documents = [
    { kind: "plugins", spec: { use: [plugin] } },
    ...AGENTS.flatMap((agent) => [
      {
        kind: "llm",
        spec: {
          name: `${agent.name}-model`,
          type: "scripted",
          price: agent.price,
          config: { rules: TASKS.map((task) => ruleOf(task, agent)) },
        },
      },
      {
        kind: "agent",
        spec: {
          name: agent.name,
          type: agent.type,
          config: {
            llm: `${agent.name}-model`,
            instruction: "You answer questions about our depots.",
            servers: [{ name: "depots" }],
          },
        },
      },
    ]),
    { kind: "benchmark", spec: { name: "depots", agent: AGENTS.map(({ name }) => name), tasks: ["tasks/*.json"] } },
  ];
  const tasks = TASKS.map(({ path, category, question, depots, crates }): [string, string] => {
    const evaluators = [
      { desc: "The count is right", func: "json -> get(crates)", op: "=", value: crates },
      { desc: "Every depot was asked", func: "calls -> len", op: ">=", value: depots.length },
    ];
    return [path, JSON.stringify({ category, question, output_format: { crates: "[number]" }, evaluators })];
  });
  return { "depots.yaml": specText(documents), ...Object.fromEntries(tasks) };
}
