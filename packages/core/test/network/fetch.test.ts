import { once } from "node:events";
import { text } from "node:stream/consumers";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";

import { createFetch } from "@alidade/core";
import { expect, it, onTestFinished, vi } from "vitest";

import { during, listen } from "#test/loopback.js";

async function serve(handle) {
  const { server, url } = await during(listen(handle));
  return Object.assign(server, { url });
}

function fetchWith(env = {}) {
  const { fetch, close } = createFetch(env);
  onTestFinished(close);
  return fetch;
}

async function echo(request, response) {
  const { method, url, headers } = request;
  response.setHeader("set-cookie", ["a=1", "b=2"]);
  response.end(JSON.stringify({ method, url, headers, body: await text(request) }));
}

it("gives a Response, over a connection that it keeps", async () => {
  const server = await serve(echo);
  let connections = 0;
  server.on("connection", () => connections++);
  const fetch = fetchWith();
  const response = await fetch(`${server.url}/a?b=1#c`, { method: "post", body: "é", headers: { "X-A": "1" } });
  expect(response).toBeInstanceOf(Response);
  expect([response.ok, response.status, response.url]).toEqual([true, 200, `${server.url}/a?b=1`]);
  expect(response.headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  expect(await response.json()).toMatchObject({ method: "POST", url: "/a?b=1", body: "é", headers: { "x-a": "1" } });
  expect(response.bodyUsed).toBe(true);
  await expect(response.text()).rejects.toThrow(TypeError);
  for (let count = 0; count < 10; count++) await (await fetch(server.url)).text();
  expect(connections).toBeLessThanOrEqual(2);
});

it("takes a Request, forms and streams, and clones", async () => {
  const { url } = await serve(echo);
  const fetch = fetchWith();
  const response = await fetch(new Request(url, { method: "PUT", body: "x", headers: new Headers({ a: "1" }) }));
  const copy = response.clone();
  expect(await response.json()).toMatchObject({ method: "PUT", body: "x", headers: { a: "1" } });
  expect(JSON.parse(await (await copy.blob()).text()).body).toBe("x");
  const form = await (await fetch(url, { method: "POST", body: new URLSearchParams({ a: "b c" }) })).json();
  expect(form).toMatchObject({ body: "a=b+c", headers: { "content-type": expect.stringContaining("urlencoded") } });
  const streamed = await fetch(url, { method: "POST", body: new Blob(["abc"]).stream(), duplex: "half" });
  expect((await streamed.json()).body).toBe("abc");
});

it("streams a body as it arrives, and hangs up when the reader cancels", async () => {
  let closed;
  const { url } = await serve((_, response) => {
    closed = once(response, "close");
    response.write("first");
  });
  const reader = (await fetchWith()(url)).body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe("first");
  await reader.cancel();
  await closed;
});

it("hands a burst of events to a stream's reader in small pieces", async () => {
  const events = "data: é\n\n".repeat(50_000);
  const { url } = await serve((_, response) => response.end(events));
  const pieces = [];
  for await (const piece of (await fetchWith()(url)).body) pieces.push(piece);
  expect(Buffer.concat(pieces).toString()).toBe(events);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(10_000);
});

it("reads a body larger than it holds unread", async () => {
  const { url } = await serve((_, response) => response.end(Buffer.alloc(8 << 20)));
  const response = await fetchWith()(url);
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect((await response.arrayBuffer()).byteLength).toBe(8 << 20);
});

it.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("decompresses %s, whole or streamed", async (encoding, compress) => {
  const { url } = await serve((_, response) => response.setHeader("content-encoding", encoding).end(compress("hello")));
  const fetch = fetchWith();
  expect(await (await fetch(url)).text()).toBe("hello");
  expect(await text((await fetch(url)).body)).toBe("hello");
  expect((await fetch(url, { method: "HEAD" })).body).toBeNull();
});

it("follows redirects, and drops credentials on the way to another origin", async () => {
  const other = await serve(echo);
  const { url } = await serve((request, response) => {
    const redirect = {
      "/same": [307, "/echo"],
      "/other": [307, other.url],
      "/get": [302, "/echo"],
      "/loop": [302, "/loop"],
    };
    const [status, location] = redirect[request.url] ?? [];
    return status ? response.writeHead(status, { location }).end() : echo(request, response);
  });
  const fetch = fetchWith();
  const post = { method: "POST", body: "x", headers: { authorization: "secret", "x-api-key": "secret" } };
  expect(await (await fetch(`${url}/same`, post)).json()).toMatchObject(post);
  const moved = await fetch(`${url}/other`, post);
  expect([moved.redirected, moved.url]).toEqual([true, `${other.url}/`]);
  expect(await moved.text()).toMatch(/^(?!.*secret).*"body":"x"/);
  expect(await (await fetch(`${url}/get`, post)).json()).toMatchObject({ method: "GET", body: "" });
  expect((await fetch(`${url}/get`, { redirect: "manual" })).status).toBe(302);
  await expect(fetch(`${url}/get`, { redirect: "error" })).rejects.toThrow(/redirect/);
  await expect(fetch(`${url}/loop`)).rejects.toThrow(/20 redirects/);
});

it("aborts before the request, before the headers and within the body", async () => {
  const { url } = await serve((request, response) => request.url === "/body" && response.write("part"));
  const fetch = fetchWith();
  await expect(fetch(url, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  await expect(fetch(url, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: "TimeoutError" });
  const controller = new AbortController();
  const reading = (await fetch(`${url}/body`, { signal: controller.signal })).text();
  controller.abort();
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
});

it("rejects a body that is cut short", async () => {
  const { url } = await serve((_, response) => response.write("part", () => response.destroy()));
  await expect(fetchWith()(url).then((response) => response.text())).rejects.toThrow(TypeError);
});

it("waits past 300 s for the headers (known failure 30)", async () => {
  const server = await serve(() => {});
  const reply = fetchWith()(server.url);
  const [, response] = await once(server, "request");
  // undici's limits run on a clock of its own, which this moves on.
  const { tick } = (await import("undici/lib/util/timers.js")).default;
  for (let seconds = 0; seconds < 320; seconds++) tick(1000);
  response.end("late");
  expect(await (await reply).text()).toBe("late");
});

it("uses the proxy in its own variables, but not for loopback", async () => {
  const proxy = await serve(echo);
  const tunnels = [];
  proxy.on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  vi.stubEnv("NO_PROXY", "*");
  onTestFinished(() => void vi.unstubAllEnvs());
  const fetch = fetchWith({ HTTP_PROXY: proxy.url, https_proxy: proxy.url.replace("http://", "") });
  expect((await (await fetch("http://service.invalid/a")).json()).url).toBe("http://service.invalid/a");
  await expect(fetch("https://service.invalid/")).rejects.toThrow(TypeError);
  expect(tunnels).toEqual(["service.invalid:443"]);
  const local = await serve((_, response) => response.end("direct"));
  expect(await (await fetch(local.url)).text()).toBe("direct");
});

it("goes straight to a host in NO_PROXY", async () => {
  const proxy = await serve((_, response) => response.end("proxied"));
  const local = await serve((_, response) => response.end("direct"));
  // This spelling of 127.0.0.1 is not among those that always skip the proxy.
  const host = "[::ffff:7f00:1]";
  const url = local.url.replace("127.0.0.1", host);
  expect(await (await fetchWith({ HTTP_PROXY: proxy.url })(url)).text()).toBe("proxied");
  // A machine without IPv6 cannot connect, which also shows that the proxy was skipped.
  const reply = fetchWith({ HTTP_PROXY: proxy.url, NO_PROXY: `example.com, ${host}` })(url);
  expect(await reply.then((response) => response.text(), String)).toMatch(/direct|fetch failed/);
});
