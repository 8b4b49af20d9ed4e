import { readdirSync } from "node:fs";

import { expect, it, onTestFinished } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { during } from "#test/loopback.js";
import { describeShared, sharedPath } from "#test/shared.js";
import { startWeather } from "#test/weather.js";

const folder = repositoryPath("examples/agents");
const verdicts = (output) => output.json().trials.map(({ status, answer, stop }) => ({ status, answer, stop }));

it.each(readdirSync(folder).filter((name) => name.endsWith(".yaml")))(
  "%s passes, and replays with the same verdicts",
  async (name) => {
    const cwd = project();
    const live = await alidade(["run", `${folder}/${name}`, "--json", "--record", "run.jsonl"], { cwd });
    expect(live.status, live.stdout + live.stderr).toBe(0);
    expect(live.json().summary).toEqual({ trials: 1, passed: 1, failed: 0, errored: 0 });
    const replay = await alidade(["run", `${folder}/${name}`, "--json", "--replay", "run.jsonl"], { cwd });
    expect(verdicts(replay)).toEqual(verdicts(live));
  },
);

describeShared("MCP-Universe's first benchmark", () => {
  it("runs unchanged, with the forecast passing through a summary into the answer", async () => {
    const fake = await fakeOpenAi(({ system, turn, body }) => {
      const weather = /Fog[^.]*/.exec(JSON.stringify(body.messages))?.[0];
      if (system.startsWith("Summarise")) return `In short: ${weather}.`;
      const action = { server: "weather", tool: "get_forecast", arguments: { latitude: 37.77, longitude: -122.42 } };
      return JSON.stringify({
        thought: "…",
        ...(turn === 0 ? { action } : { answer: { city: "San Francisco", weather } }),
      });
    });
    onTestFinished(() => fake.close());
    const weather = await during(startWeather({ conditions: () => ({ text: "Fog until noon." }) }));
    const env = { ...fake.env, ...weather.env };
    const output = await alidade(["run", sharedPath("corpus/dummy/benchmark_1.yaml"), "--json"], {
      cwd: project(),
      env,
    });
    expect(verdicts(output)).toEqual([
      { status: "passed", stop: "answered", answer: '{"city":"San Francisco","weather":"Fog until noon"}' },
    ]);
    expect(fake.requests).toHaveLength(3);
  });
});
