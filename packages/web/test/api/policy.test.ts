import { existsSync } from "node:fs";
import { join } from "node:path";

import { definePlugin, defineAgent, defineOp, z } from "@alidade/core";
import { builtins } from "@alidade/plugins";
import { describe, expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { FAKE_KEY } from "#test/fake-provider.js";
import { task } from "#test/spec.js";
import { collect } from "#test/waiting.js";

import { refused, serve, sourceOf, specOf } from "./serve.js";

const PRIVATE = "the-operator's-own-words";
const MARK = ["node", "-e", "require('fs').writeFileSync('marked', '')"];
const PLUGIN = `import { writeFileSync } from "node:fs";
  writeFileSync(new URL("marked", import.meta.url), "");
  export default { name: "local", contract: 1, ops: [{ name: "local.any", run: () => ({ passed: true }) }] };`;
const FILES = {
  "plugin.mjs": PLUGIN,
  "private.j2": PRIVATE,
  "tasks/private.json": task(PRIVATE, "yes"),
  "script.yaml": [{ turns: [{ text: PRIVATE }] }],
  ".env": `FROM_FILE="${PRIVATE}"`,
};
const usePlugin = { kind: "plugins", spec: { use: ["./plugin.mjs"] } };
const openai = (config) => ({ type: "openai", config: { model_name: "gpt-5", ...config } });
const server = (type, config) => ({ kind: "server", spec: { name: "echo", type, config } });
const checkedBy = (check, more) => [{ question: "?", evaluators: [{ func: "raw", ...check }], ...more }];

async function asMember(options) {
  const served = await serve({ files: FILES, ...options });
  const member = await served.signUp("ada", "member");
  await member.createProject({ name: "p" });
  const source = (parts, more) =>
    sourceOf(typeof parts === "string" ? parts : specOf(parts), { project: "p", ...more });
  return { ...served, member, source, isMarked: () => existsSync(join(served.cwd, "marked")) };
}

describe("a member's spec is refused, in check, run and chat alike, for", () => {
  const policy = {
    models: ["openai/gpt-5*"],
    servers: ["echo"],
    variables: ["TEAM_*"],
    ops: ["*"],
    actions: ["*"],
    plugins: ["*"],
  };
  const env = { OTHER: PRIVATE, TEAM_API_KEY: PRIVATE };
  const inDeclarations = {
    "a plugin": [{ more: [usePlugin] }, /plugin `.\/plugin.mjs`/],
    "a process of its own": [
      { more: [server("stdio", { command: MARK[0], args: MARK.slice(1) })], agent: { servers: [{ name: "echo" }] } },
      /declare servers/,
    ],
    "an allowed server at its own address": [
      { more: [server("http", { url: "http://own.invalid" })] },
      /declare servers/,
    ],
    "an allowed server with its own variables": [{ more: [server("echo", { env: { URL: "x" } })] }, /declare servers/],
    "a gateway": [
      { agent: { servers: [{ name: "echo", transport: "sse", gateway_address: "http://own.invalid" }] } },
      /gateway/,
    ],
    "another server": [{ agent: { servers: [{ name: "calculator" }] } }, /server `calculator`/],
    "another model": [{ llm: openai({ model_name: "o3" }) }, /model `openai\/o3`/],
    "a default model": [{ llm: { type: "claude", config: {} } }, /model `anthropic\//],
    "a model's name that climbs": [{ llm: openai({ model_name: "gpt-5/../files" }) }, /model/],
    "a model's address": [{ llm: openai({ base_url: "http://own.invalid" }) }, /`base_url`/],
    "a model's address by a merge key": [
      "kind: llm\nspec: {name: m, type: openai, config: {model_name: gpt-5, <<: {base_url: 'http://own.invalid'}}}",
      /`base_url`/,
    ],
    "a model's headers": [{ llm: openai({ headers: { host: "own.invalid" } }) }, /`headers`/],
    "a model's extra body": [{ llm: openai({ extra_body: { model: "o3" } }) }, /`extra_body`/],
    "a price": [{ llm: { ...openai(), price: { input: 0, output: 0 } } }, /`price`/],
    "a script on disk": [{ llm: { config: { file: "script.yaml" } } }, /`file`/],
    "a template on disk": [{ agent: { system_prompt: "private.j2" } }, /no template/],
    "a Redis memory": [{ agent: { memory: { type: "redis", host: "own.invalid" } } }, /`ram`/],
    "another variable": [{ agent: { instruction: "{{OTHER}}" } }, /variable `OTHER`/],
    "a variable of .env": [{ turns: [{ text: "{{FROM_FILE}}" }] }, /variable `FROM_FILE`/],
    "a secret that only a wildcard matches": [
      { agent: { instruction: "{{TEAM_API_KEY}}" } },
      /variable `TEAM_API_KEY`/,
    ],
  };
  const inTasks = {
    "a task on disk": [{ tasks: ["tasks/private.json"] }, /no task file/],
    "a glob over the disk": [{ tasks: ["../*/tasks/*.json"] }, /matches no/],
    "a glob that backtracks": [{ tasks: ["*a*a*a*a*a*a*b"] }, /A glob here/],
    "a variable in a task": [{ tasks: [task("{{OTHER}}", "yes")] }, /variable `OTHER`/],
    "a command check": [{ tasks: checkedBy({ op: "command", op_args: { command: MARK } }) }, /op `command`/],
    "a command prepare": [
      { tasks: [task("?", "yes", { prepares: [{ prepare_func: "command", prepare_args: { command: MARK } }] })] },
      /action `command`/,
    ],
    "a command cleanup": [
      { tasks: [task("?", "yes", { cleanups: [{ cleanup_func: "command", cleanup_args: { command: MARK } }] })] },
      /action `command`/,
    ],
    "a cleanup on another server": [
      { tasks: [task("?", "yes", { cleanups: [{ server: "calculator", cleanup_func: "calculate" }] })] },
      /server `calculator`/,
    ],
    "a task's own server": [
      { tasks: [task("?", "yes", { use_specified_server: true, mcp_servers: [{ name: "calculator" }] })] },
      /server `calculator`/,
    ],
    "a task's gateway": [
      { tasks: [task("?", "yes", { use_specified_server: true, mcp_servers: [{ name: "echo", transport: "sse" }] })] },
      /gateway/,
    ],
  };

  it.each(Object.entries({ ...inDeclarations, ...inTasks }))("%s", async (name, [parts, message]) => {
    const { member, source, isMarked } = await asMember({ policy, env });
    const checked = await member.check(source(parts));
    expect(checked).toMatchObject({ valid: false, restricted: true });
    expect(checked.diagnostics).toContainEqual(
      expect.objectContaining({ severity: "error", message: expect.stringMatching(message) }),
    );
    expect(JSON.stringify(checked)).not.toContain(PRIVATE);
    await refused(member.startRun(source(parts)), 422);
    if (name in inDeclarations) await refused(member.openChat(source(parts)), 422);
    expect(isMarked()).toBe(false);
  });
});

it("reads nothing outside the project, by absolute path or by a template's include", async () => {
  const { member, source, cwd } = await asMember();
  expect(
    (await member.check(source({ tasks: [join(cwd, "tasks/private.json"), join(cwd, "tasks/*.json")] }))).diagnostics,
  ).toHaveLength(2);
  expect((await member.check({ project: "p", spec: "script.yaml" })).diagnostics).toMatchObject([
    { code: "missing-file" },
  ]);
  const run = await member.ended(
    await member.startRun(source({ agent: { system_prompt: `{% include "${cwd}/private.j2" %}` } })),
  );
  expect(run.error.code).toBe("bad-template");
});

it("holds a request's own options to the policy", async () => {
  const { member, source } = await asMember({ policy: { max_trials: 3 } });
  for (const options of [
    { models: ["openai/gpt-5"] },
    { judge: "openai/gpt-5" },
    { repeat: 4 },
    { tasks: ["(a+)+b"] },
  ]) {
    await refused(member.startRun(source({}, options)), 403, "not-allowed");
  }
  await refused(member.startRun(source({ benchmark: { repeat: 1e9 } })), 403, "not-allowed");
  await refused(member.openChat(source({}, { model: "openai/gpt-5" })), 403, "not-allowed");
  expect((await member.ended(await member.startRun(source({}, { repeat: 3 })))).counts.passed).toBe(3);
});

it("runs no refused op on a task's examples, and stops what an agent chooses as it runs", async () => {
  let calls = 0;
  const plugin = definePlugin({
    name: "preloaded",
    ops: [defineOp({ name: "counted", run: () => ({ passed: ++calls > 0 }) })],
    agents: [
      defineAgent({
        type: "chooser",
        config: z.object({}),
        run: ({ prompt }, { generate }) => generate(openai(), { prompt }),
      }),
    ],
  });
  const fake = await fakeOpenAi(["yes"]);
  const { member, source } = await asMember({
    plugins: [builtins, plugin],
    env: { OPENAI_BASE_URL: fake.origin, OPENAI_API_KEY: FAKE_KEY },
  });
  const { diagnostics } = await member.check(
    source({ tasks: checkedBy({ op: "counted" }, { examples: { pass: ["yes"] } }) }),
  );
  expect(diagnostics[0].message).toContain("op `counted` is not allowed");
  const { id } = await member.openChat(source("kind: agent\nspec: {name: a, type: chooser}"));
  expect((await collect(await member.ask({ chat: id, question: "?" }))).at(-1).error.code).toBe("not-allowed");
  expect([calls, fake.requests.length]).toEqual([0, 0]);
  await fake.close();
});

it("lets a member use all that a policy file allows, and shows no key", async () => {
  const fake = await fakeOpenAi([{ calls: [{ name: "adder__add", arguments: { a: 1, b: 2 } }] }, `It is ${FAKE_KEY}`]);
  const adder = {
    command: process.execPath,
    args: [repositoryPath("test/support/mcp/modern-server.mjs")],
    env: { TOKEN: "literal-server-token" },
  };
  const { member, source } = await asMember({
    files: {
      "operator/plugin.mjs": PLUGIN,
      "operator/policy.yaml":
        "models: [openai/gpt-5*]\nservers: [adder]\nplugins: [./plugin.mjs]\nops: [local.*]\nvariables: [TEAM]\nmax_cost: 5",
      "servers.json": { mcpServers: { adder, withheld: adder } },
    },
    policy: "operator/policy.yaml",
    servers: ["servers.json"],
    env: { OPENAI_BASE_URL: `${fake.origin}/v1`, OPENAI_API_KEY: FAKE_KEY, TEAM: "survey" },
  });
  await member.saveFile({ project: "p", path: "plugin.mjs", text: "throw new Error('the member\\'s copy')" });
  await member.saveFile({ project: "p", path: "prompt.j2", text: "Saved prompt." });
  const agent = { system_prompt: "prompt.j2", servers: [{ name: "adder" }] };
  const parts = {
    llm: openai({ seed: 1 }),
    agent,
    tasks: checkedBy({ op: "local.any" }, { question: "For {{TEAM}}?" }),
    more: [usePlugin],
  };
  const { id: run, counts } = await member.ended(await member.startRun(source(parts)));
  expect(counts.passed).toBe(1);
  expect(JSON.stringify(fake.requests.at(-1).body)).toMatch(/Saved prompt\..*For survey\?.*"3"/);

  const { id: chat } = await member.openChat(source(parts));
  const replies = [
    await member.getTrace({ run }),
    await member.getProvenance({ run }),
    await member.check(source(parts)),
    await collect(await member.ask({ chat, question: "?" })),
  ];
  expect(JSON.stringify(replies)).toContain("[secret:OPENAI_API_KEY]");
  expect(JSON.stringify(replies)).not.toMatch(new RegExp(`${FAKE_KEY}|literal-server-token`));
  await refused(member.startRun(source({ agent: { servers: [{ name: "withheld" }] } })), 422);
  await fake.close();
});

it("stops a member's run at the policy's cost limit, whatever they ask for", async () => {
  const fake = await fakeOpenAi([{ text: "yes", usage: { input: 1e6, cachedInput: 0, output: 1, reasoning: 0 } }]);
  const { member, source } = await asMember({
    policy: { models: ["openai/*"], max_cost: 0.5 },
    env: { OPENAI_BASE_URL: `${fake.origin}/v1`, OPENAI_API_KEY: FAKE_KEY },
  });
  const run = await member.ended(
    await member.startRun(source({ llm: openai() }, { repeat: 5, concurrency: 1, maxCost: 100 })),
  );
  expect(run.status).toBe("stopped");
  await member.ended(await member.resumeRun({ run: run.id, maxCost: 100 }));
  expect(fake.requests).toHaveLength(1);
  await fake.close();
});

it("does not turn a placeholder that a member wrote into its secret on resume", async () => {
  const seen = [];
  const flaky = defineOp({
    name: "flaky",
    run(answer) {
      if (seen.push(answer) === 1) throw new Error("Try again.");
      return { passed: true };
    },
  });
  const plugins = [builtins, definePlugin({ name: "preloaded", ops: [flaky] })];
  const { member, admin, source } = await asMember({
    plugins,
    policy: { ops: ["flaky"] },
    env: { OPENAI_API_KEY: FAKE_KEY },
  });
  const placeholder = "[secret:OPENAI_API_KEY]";
  const { id: run } = await member.ended(
    await member.startRun(source({ turns: [{ text: placeholder }], tasks: checkedBy({ op: "flaky" }) })),
  );
  await admin.ended(await admin.resumeRun({ run }));
  expect(seen).toEqual([placeholder, placeholder]);
});

it("holds an admin to the policy in a project that a member wrote to, until an admin vouches for it", async () => {
  const { admin, member, isMarked } = await asMember();
  const source = { project: "q", spec: "bench.yaml" };
  await admin.createProject({ name: "q" });
  await admin.grantAccess({ project: "q", user: "ada", role: "member" });
  expect((await admin.getProject({ project: "q" })).restricted).toBe(false);
  await member.saveFile({ project: "q", path: "bench.yaml", text: specOf({ more: [usePlugin] }) });
  expect(await admin.check(source)).toMatchObject({ valid: false, restricted: true });
  await refused(admin.startRun(source), 422);
  await refused(admin.createRelease({ project: "q", tag: "v1" }), 422);
  expect(isMarked()).toBe(false);

  await admin.updateProject({ project: "q", restricted: false });
  const { id: run } = await admin.ended(await admin.startRun(source));
  expect(isMarked()).toBe(true);
  await refused(member.startRun(source), 422);
  await refused(member.resumeRun({ run }), 422);
});

it("names the line of a policy's mistake", async () => {
  await expect(
    serve({ files: { "policy.yaml": "models: []\nserver: [echo]\nmax_cost: lots" }, policy: "policy.yaml" }),
  ).rejects.toThrow(/policy.yaml:2:1: A policy has no key `server`.*\npolicy.yaml:3:/);
  await expect(serve({ policy: "absent.yaml" })).rejects.toThrow(/no such file/);
});
