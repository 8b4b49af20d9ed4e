import { once } from "node:events";
import { join } from "node:path";

import { expect, it, onTestFinished } from "vitest";

import { alidade, project } from "#test/command.js";

const spec = (turn) => `kind: llm
spec: {name: model, type: scripted, config: {rules: [{turns: [${turn}]}]}}
---
kind: agent
spec: {name: solver, type: function-call, config: {llm: model}}
---
kind: benchmark
spec: {tasks: [{question: "Is it?", evaluators: [{func: raw, op: "=", value: "yes"}]}]}
`;

it("serves with no set-up, honours the other commands' users and runs, and leaves its own resumable", async () => {
  const cwd = project({ "quick.yaml": spec('{text: "yes"}'), "slow.yaml": spec('{text: "yes", delay: 500}') });
  const run = (line) => alidade(line.split(" "), { cwd });
  const serving = run("serve --port 0");
  onTestFinished(() => void serving.child.kill("SIGKILL"));
  const [link] = await once(serving.child.stdout, "data");
  const [, url, linkToken] = /^(http:\/\/127\.0\.0\.1:\d+)\/#token=(\S+)\n$/.exec(link);
  const call = (token, path, body, method = body ? "POST" : "GET") =>
    fetch(`${url}/api${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    });

  await run("users add ada");
  const { id, secret, expiresAt, createdAt } = (await run("tokens create ada --expires 1h --json")).json();
  expect(Math.round((expiresAt - createdAt) / 60_000)).toBe(60);
  await call(linkToken, "/projects", { name: "team" });
  await call(linkToken, "/projects/team/access/ada", { role: "viewer" }, "PUT");
  const { runId } = (await run("run quick.yaml --project team --json")).json();
  expect((await (await call(secret, "/runs")).json()).items).toMatchObject([{ id: runId, counts: { passed: 1 } }]);
  await run(`tokens revoke ${id}`);
  expect((await call(secret, "/runs")).status).toBe(401);

  expect((await call(linkToken, "/runs", { spec: "slow.yaml" })).status).toBe(202);
  serving.child.kill("SIGTERM");
  expect((await serving).stderr).not.toContain("error");
  expect((await run("runs --json")).json().runs[0]).toMatchObject({
    status: "interrupted",
    header: { invocation: { specs: [join(cwd, "slow.yaml")] } },
  });
});

it("explains a wrong name, port or policy", async () => {
  const cwd = project({ "policy.yaml": "model: [openai/*]" });
  for (const [line, message] of [
    ["users add Ada", "lower-case"],
    ["tokens create nobody", "no user `nobody`"],
    ["serve --port 70000", "Expected a port"],
    ["serve --port 0 --policy policy.yaml", "policy.yaml:1:1"],
  ]) {
    expect(await alidade(line.split(" "), { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
});
