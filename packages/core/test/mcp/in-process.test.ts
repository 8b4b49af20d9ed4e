import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { AlidadeError, createMcpServer, z } from "@alidade/core";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { project, repositoryPath } from "#test/command.js";
import { serveFetch } from "#test/loopback.js";
import { startServer } from "#test/mcp.js";
import { expect, test } from "vitest";

const tools = [
  {
    name: "double",
    description: "Doubles.",
    input: z.object({ n: z.number().default(4) }),
    readOnly: true,
    run: ({ n }) => `${2 * n}`,
  },
  { name: "mistake", description: "", run: () => Promise.reject(new Error("no such city")) },
  { name: "outage", description: "", run: () => Promise.reject(new AlidadeError("server-failed", "down")) },
  { name: "variable", description: "", run: (_input, { env }) => `${env.A} ${env.B}` },
];
const start = (definition, source) => startServer(source, { plan: { definition: { name: "test", ...definition } } });

test("tools run in this process, shared, with mistakes as results and outages as faults", async () => {
  const { handle, trial } = await start({ tools: async () => tools });
  const session = trial();
  expect(handle.isolation).toBe("shared");
  expect(handle.profile.tools[0].inputSchema).toEqual({
    type: "object",
    properties: { n: { type: "number", default: 4 } },
  });
  expect(await session.text("double")).toBe("8");
  expect(await session.call("double", { n: "x" })).toMatchObject({ refused: "invalid-arguments" });
  expect(await session.call("nothing")).toMatchObject({ refused: "unknown-tool" });
  expect(await session.call("mistake")).toEqual({ isError: true, content: [{ type: "text", text: "no such city" }] });
  await expect(session.call("outage")).rejects.toMatchObject({ code: "server-failed" });
});

test("a tool sees its own trial's variables, under those of the server's document", async () => {
  const { trial } = await start({ tools }, { transport: "preset", preset: "test", env: { B: "declared" } });
  expect(await trial(() => ({ A: "mine", B: "ignored" })).text("variable")).toBe("mine declared");
});

test("session state is per trial when the server says so, and is closed", async () => {
  let closed = 0;
  const run = (_input, { session }) => {
    if (!session.state.has("count")) session.onClose(() => void closed++);
    return String(session.state.set("count", (session.state.get("count") ?? 0) + 1).get("count"));
  };
  const { trial } = await start({ isolation: "trial", tools: [{ name: "count", description: "", run }] });
  const [first, second] = [trial(), trial()];
  expect([await first.text("count"), await first.text("count"), await second.text("count")]).toEqual(["1", "2", "1"]);
  await first.close();
  expect(closed).toBe(1);
  await expect(first.call("count")).rejects.toThrow("was closed");
});

test("a tool that never returns times out, and its signal says so", async () => {
  let signal;
  const run = (_input, context) => new Promise(() => (signal = context.signal));
  const { trial } = await start({ timeout: 0.05, tools: [{ name: "hang", description: "", run }] });
  await expect(trial().call("hang")).rejects.toMatchObject({ code: "tool-timeout" });
  expect(signal.aborted).toBe(true);
});

test("the same definitions make a real MCP server", async () => {
  const handler = createMcpHandler(() => createMcpServer({ name: "made", tools }));
  const { handle, trial } = await startServer({ transport: "http", url: await serveFetch(handler.fetch) });
  expect(handle.profile.tools).toEqual((await start({ tools })).handle.profile.tools);
  expect(await trial().text("double", { n: 2 })).toBe("4");
  expect(await trial().call("double", { n: "x" })).toMatchObject({ refused: "invalid-arguments" });
  expect(await trial().call("nothing")).toMatchObject({ refused: "unknown-tool" });
});

test("in-process servers never load the SDK", () => {
  const folder = project({
    "hooks.mjs": `export function resolve(name, context, next) {
      if (name.startsWith("@modelcontextprotocol/")) throw new Error("loaded " + name);
      return next(name, context);
    }`,
    "host.mts": `
      import { register } from "node:module";
      register("./hooks.mjs", import.meta.url);
      const { createServerPool } = await import(${JSON.stringify(repositoryPath("packages/core/src/mcp/index.ts"))});
      const definition = { name: "a", tools: [{ name: "hi", description: "", run: () => "hello" }] };
      const signal = new AbortController().signal;
      const handle = await createServerPool({ fetch, cwd: "." }).start({ name: "a", definition, env: {} }, { signal });
      const result = await handle.open({ variables: () => ({}) }).callTool("hi", {}, signal);
      console.log(result.content[0].text);`,
  });
  const args = ["--import", "tsx", join(folder, "host.mts")];
  expect(execFileSync(process.execPath, args, { cwd: repositoryPath(), encoding: "utf8" })).toBe("hello\n");
});
