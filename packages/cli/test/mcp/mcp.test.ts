import { existsSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, it, onTestFinished } from "vitest";

import { ALIDADE, alidade, project } from "#test/command.js";
import { eventually } from "#test/waiting.js";

import { documents } from "../commands/support.js";
import { scripted, serveHttp } from "./support.js";

const servers = [{ name: "desk" }];
const files = {
  "spec.yaml": documents(
    { kind: "plugins", spec: { use: "./desk.mjs" } },
    ...scripted(
      "counter",
      [{ call: "count" }, { pipeline: "raw", delay: 0.05 }],
      { servers },
      { description: "Counts." },
    ),
    ...scripted("waiter", [{ call: "wait" }, { text: "done" }], { servers, instruction: "Say {{WORD}}." }),
    ...scripted("broken", [{ error: "bad-request" }]),
    ...scripted("say no", [{ text: "No.", finish: "refusal" }]),
    { kind: "workflow", spec: { name: "relay", type: "chain", config: { agents: ["counter"] } } },
  ),
  ".env": "WORD=swordfish",
  "desk.mjs": `import { once } from "node:events";
    import { writeFileSync } from "node:fs";
    console.log("This must not reach stdout.");
    const count = (_, { session: { state } }) => String(state.set(0, (state.get(0) ?? 0) + 1).get(0));
    async function wait(_, { signal }) {
      writeFileSync("waiting", "");
      await once(signal, "abort");
      writeFileSync("cancelled", "");
      return "";
    }
    const tools = [count, wait].map((run) => ({ name: run.name, description: "", readOnly: true, run }));
    export default { name: "desk", contract: 1, servers: [{ name: "desk", isolation: "trial", tools }] };`,
};

const identity = { name: "test", version: "1" };
const v2 = { Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport };
const SDKS = {
  v1: { create: () => new ClientV1(identity), Stdio: StdioV1, Http: HttpV1 },
  v2: { create: () => new Client(identity), ...v2 },
  "v2 on 2026-07-28": { create: () => new Client(identity, { versionNegotiation: { mode: "auto" } }), ...v2 },
};

async function connect(sdk, transport, args = []) {
  const cwd = project(files);
  const { create, Stdio, Http } = SDKS[sdk];
  const client = create();
  if (transport === "stdio") {
    const command = { command: process.execPath, args: [ALIDADE, "mcp", "spec.yaml", ...args] };
    await client.connect(new Stdio({ ...command, cwd, stderr: "ignore" }));
  } else {
    const { url, authorization } = await serveHttp(cwd, args);
    await client.connect(new Http(url, { requestInit: { headers: { authorization } } }));
  }
  onTestFinished(() => client.close());
  const ask = (name, options, question = "Go.") =>
    client.callTool({ name, arguments: { question } }, ...(sdk === "v1" ? [undefined, options] : [options]));
  return { client, ask, appears: (name) => eventually(() => expect(existsSync(join(cwd, name))).toBe(true)) };
}

describe.each(Object.keys(SDKS))("the %s client", (sdk) => {
  it.each(["stdio", "http"])("lists, calls, follows and cancels over %s", async (transport) => {
    const { client, ask, appears } = await connect(sdk, transport, ["--concurrency", "1"]);
    if (sdk.includes("2026")) expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["counter", "waiter", "broken", "say_no", "relay"]);
    expect(tools[0]).toMatchObject({ description: "Counts.", inputSchema: { required: ["question"] } });
    expect(JSON.stringify(tools)).not.toContain("swordfish");

    const progress = [];
    const first = await ask("counter", { onprogress: ({ message }) => progress.push(message) });
    expect(first).toMatchObject({ isError: false, _meta: { "alidade/answer": { turns: 2 } } });
    expect(progress.slice(0, 3)).toEqual(["Started", "Asked counter-model", "Called count"]);

    const controller = new AbortController();
    const cancelled = expect(ask("waiter", { signal: controller.signal })).rejects.toThrow();
    await appears("waiting");
    const queued = Promise.all([ask("counter"), ask("relay")]);
    controller.abort();
    await Promise.all([cancelled, appears("cancelled")]);
    // Each call counts from the start: none sees another's server state.
    expect([first, ...(await queued)].map(({ content }) => content[0].text)).toEqual(["1", "1", "1"]);

    const failed = (text) => ({ isError: true, content: [{ text: expect.stringMatching(text) }] });
    expect(await ask("say_no")).toMatchObject(failed(/without an answer: refusal/));
    expect(await ask("broken")).toMatchObject(failed(/./));
    expect(await ask("counter", undefined, " ")).toMatchObject(failed(/question/));
  });
});

it("cancels its calls when a stdio client goes away", async () => {
  const { client, ask, appears } = await connect("v2", "stdio", ["--agent", "waiter"]);
  expect((await client.listTools()).tools).toHaveLength(1);
  const cut = expect(ask("waiter")).rejects.toThrow();
  await appears("waiting");
  await client.close();
  await Promise.all([cut, appears("cancelled")]);
});

it("needs its token, and refuses a foreign Host or Origin even with it", async () => {
  const env = { ALIDADE_MCP_TOKEN: "a-token-of-my-own" };
  const { url, printed } = await serveHttp(project(files), ["--allow-host", "Agents.test"], env);
  expect(url.hostname).toBe("127.0.0.1");
  expect(printed).not.toContain(env.ALIDADE_MCP_TOKEN);
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: identity };
  const initialize = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  const statusWith = (more, body = initialize) =>
    new Promise((resolve, reject) => {
      const accept = "application/json, text/event-stream";
      const authorization = `Bearer ${env.ALIDADE_MCP_TOKEN}`;
      const headers = { accept, authorization, "content-type": "application/json", ...more };
      request(url, { method: "POST", headers }, (response) => resolve(response.resume().statusCode))
        .on("error", reject)
        .end(body);
    });
  expect(await statusWith({})).toBe(200);
  expect(await statusWith({ host: "agents.test", origin: "https://agents.test" })).toBe(200);
  expect(await statusWith({ authorization: "" })).toBe(401);
  expect(await statusWith({ authorization: "Bearer wrong" })).toBe(401);
  expect(await statusWith({ host: "other.test" })).toBe(403);
  expect(await statusWith({ origin: "https://other.test" })).toBe(403);
  expect(await statusWith({ "mcp-session-id": "gone" })).toBe(404);
  expect(await statusWith({}, "{")).toBe(400);

  const second = await alidade(["mcp", "spec.yaml", "--port", url.port], { cwd: project(files) });
  expect(second).toMatchObject({ status: 2, stderr: expect.stringMatching(/Choose another --port/) });
});

it.each([
  [["--agent", "nobody"], /declares no agent or workflow `nobody`/],
  [["--model", "nonsense"], /provider\/name/],
  [["--no-token", "--host", "0.0.0.0"], /Use a loopback address/],
])("refuses %j before it serves", async (args, message) => {
  const result = await alidade(["mcp", "spec.yaml", ...args], { cwd: project(files) });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
