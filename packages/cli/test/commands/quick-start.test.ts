import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

import { alidade, project, repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { expect, it, onTestFinished } from "vitest";

async function npmStart(flags, env) {
  const { PATH, HOME } = process.env;
  const args = [
    "start",
    "--silent",
    "--ignore-scripts",
    "--",
    "--json",
    "--store",
    join(project(), "store.db"),
    ...flags,
  ];
  return JSON.parse(
    (await promisify(execFile)("npm", args, { cwd: repositoryPath(), env: { PATH, HOME, ...env } })).stdout,
  );
}

it("`npm start` replays a real model against live tools, with no key, and says so", async () => {
  const { summary, notes } = await npmStart([]);
  expect(summary, "After a change of prompt or tools, see docs/local-models.md.").toEqual({
    trials: 10,
    passed: 6,
    failed: 4,
    errored: 0,
  });
  expect(notes.join()).toMatch(/granite-4\.0-350m are replayed.*tools are live/);
});

it("`npm start -- --model` asks that model", async () => {
  const model = await fakeOpenAi(["I do not know."]);
  onTestFinished(() => model.close());
  expect((await npmStart(["--model", "openai/gpt-5"], model.env)).summary).toMatchObject({ failed: 10 });
  expect(model.requests.map(({ body }) => body.model)).toEqual(Array(10).fill("gpt-5"));
});

it("the scripted model passes every task", async () => {
  const run = await alidade(["run", repositoryPath("examples/quickstart/scripted.yaml"), "--json"], { cwd: project() });
  expect(run.json().summary.passed).toBe(10);
});
