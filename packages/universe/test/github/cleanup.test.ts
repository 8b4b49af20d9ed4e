import { alidade } from "#test/command.js";
import { until } from "#test/waiting.js";
import { expect, onTestFinished, test } from "vitest";

import { startGitHub } from "../stand-ins/github.js";
import { writingProject } from "../support/writing-project.js";

const HOUR = 3_600_000;
const cleanups = [
  { tool: "create_repository", cleanup_func: "delete_repository", cleanup_args: { repo: "$name" } },
  { tool: "fork_repository", cleanup_func: "delete_repository", cleanup_args: { repo: "$repo" } },
];
const create = (name) => ({ call: "create_repository", arguments: { name } });
const fork = (repo, organization) => ({ call: "fork_repository", arguments: { owner: "acme", repo, organization } });
const done = { text: "Done." };
const stall = { ...done, delay: 600 };

async function setUp(turns, more) {
  const github = await startGitHub();
  onTestFinished(github.close);
  const cwd = writingProject({ server: "github", config: github.server, turns, cleanups, ...more });
  const run = (...args) => alidade(["run", "bench.yaml", "--json", ...args], { cwd, env: github.env });
  const deleted = () => github.requests.filter(({ method }) => method === "DELETE").map(({ path }) => path.slice(7));
  return { github, run, deleted };
}

/** Kills a run while its call to create a repository is unanswered. */
async function crashDuringCall({ github, run }, { doesArrive }) {
  const running = run();
  github.intercept = async ({ method }, answer) => {
    if (method !== "POST") return undefined;
    if (doesArrive) answer();
    running.child.kill("SIGKILL");
    await running;
    return new Response(null, { status: 502 });
  };
  await running;
  github.intercept = undefined;
}

test("each attempt is graded, and then its repository is deleted", async () => {
  const evaluators = [{ func: "raw", op: "github.check_repository", op_args: "me/my-app" }];
  const { github, run, deleted } = await setUp([create("my app"), done], { evaluators });
  expect((await run("--repeat", "2")).json().summary).toMatchObject({ passed: 2 });
  expect(deleted()).toEqual(["me/my-app", "me/my-app"]);
  expect(github.names()).toEqual([]);
});

test("a repository that the agent must create, and that is already there, is neither touched nor graded", async () => {
  const evaluators = [{ func: "raw", op: "github.check_repository", op_args: "me/app" }];
  const { github, run } = await setUp([create("app"), done], { evaluators });
  github.add("me/App");
  const error = { message: expect.stringContaining("me/App, which is already there") };
  expect((await run()).json().trials).toMatchObject([{ status: "errored", error, usage: { input: 0 } }]);
  expect(github.requests.map(({ method }) => method)).toEqual(["GET"]);
});

test.each([0, HOUR, -HOUR])("only what the calls created is deleted, with GitHub's clock %i ms off", async (skewMs) => {
  const calls = [create("taken"), fork("forked"), fork("namesake"), fork("former"), fork("twice"), fork("twice")];
  const { github, run, deleted } = await setUp([{ calls: [...calls, fork("twice", "team"), fork("absent")] }, done]);
  github.skewMs = skewMs;
  const justBefore = { createdAt: Date.now() + skewMs - 30_000 };
  github.add("me/taken", justBefore);
  github.add("me/forked", { ...justBefore, parent: github.add("acme/forked") });
  github.add("me/namesake", justBefore);
  github.add("acme/namesake");
  github.add("acme/renamed", { formerNames: ["acme/former"] });
  github.add("acme/twice");
  const before = github.names();
  const { status, stderr } = await run();
  expect([status, stderr]).toEqual([0, expect.not.stringContaining("left behind")]);
  expect(deleted().sort()).toEqual(["me/namesake-1", "me/renamed", "me/twice", "team/twice"]);
  expect(github.names()).toEqual(before);
});

test.each([
  ["a wrong answer", done, { evaluators: [{ func: "json" }] }, { status: "failed", stop: "answered" }],
  ["a provider's failure", { error: "bad-request" }, {}, { status: "errored" }],
  ["the time limit", stall, { benchmark: { time_limit: 8 } }, { status: "failed", stop: "time-limit" }],
])("cleanup follows %s", async (_, last, more, outcome) => {
  const { run, deleted } = await setUp([create("app"), last], more);
  expect((await run()).json().trials).toMatchObject([outcome]);
  expect(deleted()).toEqual(["me/app"]);
});

test("cleanup follows Ctrl-C", async () => {
  const { github, run, deleted } = await setUp([create("app"), stall]);
  const running = run();
  await until(() => github.find("me/app"));
  running.child.kill("SIGINT");
  expect((await running).status).toBe(130);
  expect(deleted()).toEqual(["me/app"]);
});

test("a resume deletes what a crashed trial created, before it tries again", async () => {
  const world = await setUp([create("app"), done]);
  await crashDuringCall(world, { doesArrive: true });
  expect(world.github.names()).toEqual(["me/app"]);
  expect((await world.run("--resume", "last")).json().summary).toMatchObject({ passed: 1 });
  expect(world.deleted()).toEqual(["me/app", "me/app"]);
});

test.each([
  ["before the call", -HOUR, expect.not.stringContaining("left behind")],
  ["long after it", HOUR, expect.stringContaining("too long after the call")],
])("a resume leaves a repository that the user made %s", async (_, offset, notice) => {
  const world = await setUp([create("app"), done]);
  await crashDuringCall(world, { doesArrive: false });
  world.github.add("me/app", { createdAt: Date.now() + offset });
  expect(await world.run("--resume", "last")).toMatchObject({ status: 0, stderr: notice });
  expect(world.deleted()).toEqual([]);
});

test("an outage is tried again, and a token that may not delete is named", async () => {
  const { github, run, deleted } = await setUp([create("app"), done]);
  const replies = [new Response("Bad gateway", { status: 502 }), Response.json({ message: "No." }, { status: 403 })];
  github.intercept = ({ method }) => (method === "DELETE" ? replies.shift() : undefined);
  expect(await run()).toMatchObject({ status: 0, stderr: expect.stringContaining("`delete_repo` scope") });
  expect(deleted()).toHaveLength(2);
});

test("a cleanup that follows no call deletes nothing", async () => {
  const unbound = [{ cleanup_func: "delete_repository", cleanup_args: { repo: "app" } }];
  const { github, run } = await setUp([done], { cleanups: unbound });
  github.add("me/app");
  expect((await run()).stderr).toContain("Name that call's `tool`");
  expect(github.names()).toEqual(["me/app"]);
});
