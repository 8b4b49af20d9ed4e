import { describe, expect, test } from "vitest";

import { compareRuns, compareTrials, diffProvenance } from "@alidade/core";

import { provenance, runStart, trial, trialEnd } from "../store/journal.js";
import { open } from "../store/open.js";

const STATUSES = { p: "passed", f: "failed", e: "errored" };
const trialsOf = (outcomes, changes) => [...outcomes].map((letter, at) => trial(at, STATUSES[letter], changes));

/** `inputs` gives each position's input hash. */
function side(trials, inputs = "0123456789ab") {
  const tasks = trials.map((each) => [`${each.benchmark}/${each.task}`, { input: inputs[each.position], checks: "c" }]);
  return {
    trials,
    provenance: provenance({ tasks: Object.fromEntries(tasks), benchmarks: { [trials[0].benchmark]: {} } }),
  };
}
const compare = (a, b) => compareTrials(side(a), side(b));

test("a large change has a verdict, and a small one does not", async () => {
  const [bad, good] = [trialsOf("ffffffffpp"), trialsOf("pppppppppp")];
  expect(await compare(bad, good)).toMatchObject({
    verdict: "better",
    delta: 0.8,
    paired: 10,
    rates: { a: 0.2, b: 1 },
  });
  expect(await compare(good, bad)).toMatchObject({ verdict: "worse", delta: -0.8 });
  expect(await compare(good, good)).toMatchObject({ verdict: "inconclusive", delta: 0, flipped: [], differences: [] });
  expect(await compare(good, trialsOf("pppfpppppp"))).toMatchObject({
    verdict: "inconclusive",
    flipped: [{ task: "tasks/3.json", a: 1, b: 0 }],
  });
});

test("repeating two tasks does not make their change significant", async () => {
  const repeated = (outcomes) => Array.from({ length: 30 }, (_, at) => trialsOf(outcomes, { attempt: at + 1 })).flat();
  expect(await compare(repeated("ff"), repeated("pp"))).toMatchObject({ verdict: "inconclusive", delta: 1 });
});

test("an outage is neither a regression nor an improvement (known failure 33)", async () => {
  const [good, outage] = [trialsOf("pppppppppp"), trialsOf("eeeeeeeepp")];
  for (const result of [await compare(good, outage), await compare(outage, good)]) {
    expect(result).toMatchObject({ verdict: "inconclusive", delta: 0, paired: 2, flipped: [] });
    expect(result.unpaired.map(({ reason }) => reason)).toEqual(Array(8).fill("errored"));
  }
  const withWeak = (outcomes) => [...good, ...trialsOf(outcomes, { agent: "weak" })];
  expect(await compare(withWeak("ffffffffff"), withWeak("eeeeeeeeee"))).toMatchObject({ delta: 0, paired: 10 });
});

test("tasks pair across a renamed spec and another agent, and the rest are named", async () => {
  const result = await compare(trialsOf("pff"), trialsOf("pp", { benchmark: "copy", agent: "other" }));
  expect(result).toMatchObject({ paired: 2, delta: 0.5, unpaired: [{ task: "tasks/2.json", reason: "only-in-a" }] });
});

test("tasks pair by content when a new line has moved them", async () => {
  const result = await compareTrials(side(trialsOf("pfp"), "abc"), side(trialsOf("fpfp"), "zabc"));
  expect(result).toMatchObject({ paired: 3, flipped: [], unpaired: [{ task: "tasks/0.json", reason: "only-in-b" }] });
});

test("an edited task pairs by name, but unrelated benchmarks do not", async () => {
  const edited = await compareTrials(side(trialsOf("pf"), "ab"), side(trialsOf("pp"), "az"));
  expect(edited).toMatchObject({
    paired: 2,
    differences: [expect.stringContaining("tasks/1.json has a different question")],
  });
  const unrelated = await compareTrials(side(trialsOf("pf"), "ab"), side(trialsOf("pp", { benchmark: "x" }), "yz"));
  expect(unrelated).toMatchObject({ verdict: "inconclusive", paired: 0, delta: 0 });
});

test("two agents of one run can be compared", async () => {
  const store = await open();
  const trials = [...trialsOf("ffffff", { agent: "a" }), ...trialsOf("pppppp", { agent: "b" })];
  const agents = ["a", "b"].map((name) => ({ name, models: [] }));
  await store.append("r1", [runStart({ agents }), ...trials.map((each) => trialEnd(each))]);
  expect(await compareRuns(store, "r1", "last", { agentA: "a", agentB: "b" })).toMatchObject({
    b: "r1",
    verdict: "better",
  });
  await expect(compareRuns(store, "r1", "r1", { agentA: "c" })).rejects.toThrow('no agent "c". It has a, b');
});

describe("differences in provenance", () => {
  const diff = (a, b) => diffProvenance(provenance(a), provenance(b));

  test("a server's drift is flagged (known failure 39)", () => {
    const servers = (version, toolsHash) => ({
      servers: { maps: { launch: { command: "maps" }, version, toolsHash } },
    });
    expect(diff(servers("1.0", "a"), servers("1.1", "b"))).toEqual([
      'The server maps: version changed from "1.0" to "1.1".',
      "The server maps lists different tools: a name, description or schema changed.",
    ]);
    expect(diff(servers("1.0", "a"), servers())).toEqual([]);
  });

  test("a setting is named, and a long prompt is shown where it changed", () => {
    const inputs = (config, ending) => ({
      llms: { "bench/main": { config } },
      agents: { "bench/solver": { instruction: `${"Be exact. ".repeat(50)}${ending}` } },
    });
    expect(diff(inputs({ a: 1 }, "Use tools."), inputs({ temperature: 0.5, a: 1 }, "Guess."))).toEqual([
      "The llm bench/main: config.temperature changed from unset to 0.5.",
      'The agent bench/solver: instruction changed from …Be exact. Be exact. Use tools." to …Be exact. Be exact. Guess.".',
    ]);
  });

  test("many tasks make one sentence", () => {
    const tasks = (checks) => ({
      tasks: Object.fromEntries([..."abcde"].map((name) => [name, { input: "", checks }])),
    });
    expect(diff(tasks("1"), tasks("2"))).toEqual(["5 tasks have different checks: a, b, c and 2 more."]);
    expect(diff(tasks("1"), {})).toEqual(["5 tasks were removed: a, b, c and 2 more."]);
  });
});
