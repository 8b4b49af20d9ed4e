import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { createMcpHandler } from "@modelcontextprotocol/server";
import { repositoryPath } from "#test/command.js";
import { serveFetch } from "#test/loopback.js";
import { EVERYTHING_SERVER, FILESYSTEM_SERVER, MODERN_SERVER, nodeLaunch, serverLog, startServer } from "#test/mcp.js";
import { pythonWith } from "#test/python.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";

async function serveEverything(mode) {
  const execArgv = ["--import", repositoryPath("test/support/mcp/loopback-only.mjs")];
  const server = fork(EVERYTHING_SERVER, [mode], { execArgv, stdio: "ignore", env: {} });
  onTestFinished(() => void server.kill("SIGKILL"));
  const [port] = await once(server, "message");
  return { server, origin: `http://127.0.0.1:${port}` };
}

const everythingOver = {
  stdio: async () => ({ launch: nodeLaunch(EVERYTHING_SERVER) }),
  async http() {
    const { server, origin } = await serveEverything("streamableHttp");
    return { server, launch: { transport: "http", url: `${origin}/mcp` } };
  },
  async sse(transport = "sse") {
    const { server, origin } = await serveEverything("sse");
    return { server, launch: { transport, url: `${origin}/sse` } };
  },
  "sse declared as http": () => everythingOver.sse("http"),
};

test.each(Object.keys(everythingOver))("server-everything over %s", async (transport) => {
  const { launch } = await everythingOver[transport]();
  const { handle, trial, notices } = await startServer(launch);
  const session = trial();
  expect(handle).toMatchObject({ isolation: "exclusive", profile: { protocol: "2025-11-25" } });
  expect(await session.tools()).toEqual(handle.profile.tools);
  expect(await session.text("get-sum", { a: 2, b: 3 })).toContain("5");
  expect((await session.call("get-tiny-image")).content.map(({ type }) => type)).toContain("image");
  expect(await session.call("get-structured-content", { location: "Chicago" })).toMatchObject({
    content: [{ type: "text" }],
    structured: { temperature: expect.any(Number) },
  });
  expect(await session.text("trigger-long-running-operation", { duration: 0.1, steps: 2 })).toContain("completed");
  expect(await session.call("get-sum", { a: "two" })).toMatchObject({ isError: true, refused: "invalid-arguments" });
  expect(await session.call("nothing")).toMatchObject({ isError: true, refused: "unknown-tool" });
  expect(notices).toEqual([]);
});

test.each(["http", "sse"])("a remote server that dies in mid-call is a fault at once, over %s", async (transport) => {
  const { launch, server } = await everythingOver[transport]();
  const session = (await startServer(launch, { isolation: "shared", timeout: 600 })).trial();
  const call = session.call("trigger-long-running-operation", { duration: 500, steps: 1 }).catch((error) => error);
  await session.call("get-sum", { a: 1, b: 1 });
  server.kill("SIGKILL");
  expect(await call).toMatchObject({ code: "server-failed" });
});

test("a gateway serves each server under its name", async () => {
  const { origin } = await serveEverything("sse");
  const paths = [];
  const gateway = await serveFetch(async (request) => {
    const { pathname, search } = new URL(request.url);
    paths.push(pathname);
    const body = request.method === "POST" ? await request.text() : undefined;
    const headers = { "content-type": "application/json" };
    return fetch(origin + pathname.replace("/maths", "") + search, { method: request.method, headers, body });
  });
  const plan = { name: "maths", gateway: "", env: { MCP_GATEWAY_ADDRESS: `${gateway}/` } };
  expect(await (await startServer(undefined, { plan })).trial().text("get-sum", { a: 2, b: 3 })).toContain("5");
  expect(paths[0]).toBe("/maths/sse");
});

test("server-filesystem gives each trial its own folder", async () => {
  const { trial } = await startServer(nodeLaunch(FILESYSTEM_SERVER, "{{trial.dir}}"));
  const [first, second] = [trial(), trial()];
  const path = join(first.folder, "note.txt");
  await first.call("write_file", { path, content: "你好" });
  expect(readFileSync(path, "utf8")).toBe("你好");
  expect(await first.text("read_text_file", { path })).toBe("你好");
  expect(await second.call("read_text_file", { path })).toMatchObject({ isError: true });

  writeFileSync(join(first.folder, "dot.png"), "pixels");
  expect((await first.call("read_media_file", { path: join(first.folder, "dot.png") })).content).toEqual([
    { type: "image", mediaType: "image/png", data: btoa("pixels") },
  ]);
});

describe("a server that speaks only 2026-07-28", () => {
  test("over stdio it starts once, and tells of new tools", async () => {
    const log = serverLog();
    const { handle, trial } = await startServer(nodeLaunch(MODERN_SERVER, log.path), { isolation: "shared" });
    const session = trial();
    expect(handle.profile).toMatchObject({ protocol: "2026-07-28", version: "modern 2.0.0" });
    expect(await session.text("add", { a: 2, b: 3 })).toBe("5");
    expect(await session.call("add", { a: 2 })).toMatchObject({ refused: "invalid-arguments" });
    await session.call("grow");
    await expect.poll(() => session.tools(), { timeout: 30_000 }).toHaveLength(3);
    expect(log.of("start")).toHaveLength(1);
  });

  test("over HTTP it is offered the old handshake only once", async () => {
    const { createModernServer } = await import(MODERN_SERVER);
    const handler = createMcpHandler(createModernServer, { legacy: "reject" });
    const methods = [];
    const url = await serveFetch(async (request) => {
      methods.push((await request.clone().json()).method);
      return handler.fetch(request);
    });
    const { trial } = await startServer({ transport: "http", url });
    for (const b of [1, 2]) expect(await trial().text("add", { a: 2, b })).toBe(String(2 + b));
    expect(methods.filter((method) => method === "initialize")).toHaveLength(1);
  });
});

describe("mcp-server-time from PyPI", () => {
  let bin;
  beforeAll(async () => (bin = await pythonWith(["mcp-server-time==2026.10.19"])));

  test("converts a time", async () => {
    const launch = { transport: "stdio", command: join(bin, "mcp-server-time"), args: ["--local-timezone", "UTC"] };
    const { handle, trial } = await startServer(launch);
    const args = { source_timezone: "UTC", time: "12:00", target_timezone: "Asia/Tokyo" };
    expect(handle.isolation).toBe("shared");
    expect(JSON.parse(await trial().text("convert_time", args)).target.datetime).toContain("T21:00:00+09:00");
    expect(await trial().call("convert_time")).toMatchObject({ isError: true, refused: "invalid-arguments" });
  });
});
