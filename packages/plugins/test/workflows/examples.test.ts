import { readdirSync } from "node:fs";

import { expect, onTestFinished, test } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { during } from "#test/loopback.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { startWeather } from "#test/weather.js";

const EXAMPLES = readdirSync(repositoryPath("examples/workflows")).filter((name) => name.endsWith(".yaml"));

async function run(args, options) {
  const result = await alidade(["run", ...args, "--json"], options);
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result.json().trials.map(({ benchmark, task, attempt, status, stop, answer }) => ({
    benchmark,
    task,
    attempt,
    status,
    stop,
    answer,
  }));
}

test("every example passes without a key, and replays with the same verdicts at any concurrency", async () => {
  const cwd = project();
  const specs = [...EXAMPLES.map((name) => repositoryPath(`examples/workflows/${name}`)), "--repeat", "2"];
  const recorded = await run([...specs, "--record", "tape.jsonl", "--concurrency", "4"], { cwd });
  expect(recorded.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(new Set(recorded.map(({ benchmark }) => `${benchmark}.yaml`))).toEqual(new Set(EXAMPLES));
  for (const concurrency of ["1", "16"]) {
    expect(await run([...specs, "--replay", "tape.jsonl", "--concurrency", concurrency], { cwd })).toEqual(recorded);
  }
});

test("`alidade graph` draws a workflow", async () => {
  const { stdout } = await alidade(["graph", repositoryPath("examples/workflows/graph.yaml")], { cwd: project() });
  expect(stdout).toContain('["costs: for each stay, 4 at a time"]');
});

/** Each reply needs the one before it, so the answer is right only if every result was passed on. */
function forecastTeam(locator, forecaster) {
  return ({ system, question, results }) => {
    if (system.includes("Return the latitude")) return "It lies at 37.77, -122.42.";
    if (system.includes("weather forecast")) {
      const [latitude, longitude] = /lies at (\S+), (\S+)\./.exec(question).slice(1).map(Number);
      return results[0] ?? { calls: [{ name: "weather__get_forecast", arguments: { latitude, longitude } }] };
    }
    const weather = /Forecast: (.*)/.exec(question)?.[1];
    if (question.includes("<CITY>")) return JSON.stringify({ city: "San Francisco", weather });
    const steps = [locator, forecaster].map((agent) => ({
      description: "Next",
      tasks: [{ description: "Go", agent }],
    }));
    return JSON.stringify(weather ? { steps: [], is_complete: true } : { steps, is_complete: false });
  };
}

async function runForecast(spec, cwd, ...members) {
  const fake = await fakeOpenAi(forecastTeam(...members));
  onTestFinished(() => fake.close());
  const conditions = ({ latitude }) => ({ text: latitude === 37.77 ? "Fog until noon" : "Clear" });
  const env = { ...fake.env, ...(await during(startWeather({ conditions }))).env };
  const answer = JSON.stringify({ city: "San Francisco", weather: "Fog until noon" });
  expect(await run([spec], { cwd, env })).toMatchObject([{ status: "passed", answer }]);
  expect(fake.refusals).toEqual([]);
  expect(fake.requests[0].question).toContain("weather.get_forecast");
}

describeShared("MCP-Universe's specs", () => {
  test("dummy/benchmark_2.yaml runs unchanged", () =>
    runForecast(sharedPath("corpus/dummy/benchmark_2.yaml"), project(), "basic-agent", "function-call-agent"));

  test("an orchestrator runs when it is declared before members that share its llm", () => {
    const spec = `kind: workflow
spec: { name: team, type: Orchestrator, is_main: true, config: { llm: gpt, agents: [places, skies], plan_type: full } }
---
kind: agent
spec: { name: places, type: BasicAgent, config: { llm: gpt, instruction: Return the latitude and longitude. } }
---
kind: agent
spec: { name: skies, type: fc, config: { llm: gpt, instruction: Give a weather forecast., servers: [{ name: weather }] } }
---
kind: llm
spec: { name: gpt, type: openai, config: { model_name: gpt-4o } }
---
kind: benchmark
spec: { agent: team, tasks: [${JSON.stringify(sharedPath("corpus/dummy/tasks/weather_1.json"))}] }
`;
    return runForecast("spec.yaml", project({ "spec.yaml": spec }), "places", "skies");
  });
});
