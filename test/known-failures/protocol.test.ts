import { once } from "node:events";
import { createServer, request as forward } from "node:http";

import { serveCounter, serveWithOAuth } from "#test/remote-mcp.js";
import { expect, onTestFinished, test } from "vitest";

import { benchmark, call, calls, EVERY_WIRE } from "./support.js";

const script = { go: [calls(call("box__count"))] };

async function listen(proxy) {
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `127.0.0.1:${proxy.address().port}`;
}

test("a bearer token and client credentials open their servers, and a wrong one stops the run", async () => {
  const bearer = await serveCounter(
    ({ headers }) => headers.get("authorization") !== "Bearer right" && new Response(null, { status: 401 }),
  );
  const oauth = { grant: "client_credentials", client_id: "id", client_secret: "{{SECRET}}" };
  for (const box of [
    { url: bearer.launch.url, headers: { Authorization: "Bearer {{SECRET}}" } },
    { url: (await serveWithOAuth()).launch.url, oauth },
  ]) {
    const bench = await benchmark({ script, servers: { box } });
    const run = async (SECRET) => (await bench.command(["run", "spec.yaml", "--json"], { env: { SECRET } })).json();
    expect((await run("wrong")).error.code).toBe("server-unauthorized");
    expect((await run("right")).summary.passed).toBe(1);
  }
});

test("a run asks for a sign-in, then uses and refreshes what `login` stored", async () => {
  const { launch, state } = await serveWithOAuth();
  const bench = await benchmark({ script, servers: { box: { url: launch.url } } });
  expect((await bench.run()).error.message).toContain("alidade login");

  const login = bench.command(["login", "spec.yaml"]);
  let said = "";
  for (const stream of [login.child.stdout, login.child.stderr]) stream.on("data", (text) => (said += text));
  const page = () => /http:\S+\/authorize\S+/.exec(said)?.[0];
  await expect.poll(page, { timeout: 60_000 }).toBeDefined();
  await fetch(page());
  expect((await login).status).toBe(0);

  state.valid = undefined;
  expect((await bench.run("--resume", "last")).summary.passed).toBe(1);
  expect(state.grants).toEqual(["authorization_code", "refresh_token"]);
});

test("a host in NO_PROXY skips the proxy", async () => {
  let proxied = 0;
  const proxy = createServer((_request, response) => (proxied++, response.writeHead(502).end()));
  const address = await listen(proxy);
  // This spelling of 127.0.0.1 is not among those that always skip the proxy.
  const host = "[::ffff:7f00:1]";
  const llm = (_wire, fake) => ({ base_url: fake.url.replace("127.0.0.1", host), max_retries: 0 });
  const bench = await benchmark({ script, llm, env: { HTTP_PROXY: address } });
  for (const NO_PROXY of ["", host]) {
    await bench.command(["run", "spec.yaml"], { env: { NO_PROXY } });
    expect(proxied).toBe(1);
  }
});

test("an https address is tunnelled, and a proxy that refuses its password stops the run at once", async () => {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push(`${url} ${headers["proxy-authorization"]}`);
    socket.on("error", () => {}).end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  const address = await listen(proxy);
  const env = { HTTPS_PROXY: `http://me:stale@${address}` };
  const run = await (await benchmark({ script, env, llm: { base_url: "https://model.invalid" } })).run();
  expect(run.error.code).toBe("bad-proxy");
  expect(tunnels).toEqual([`model.invalid:443 Basic ${btoa("me:stale")}`]);
});

test("a header that cannot be sent is named, for a model and for a server", async () => {
  const headers = { "x-team": "研究" };
  const box = { url: (await serveCounter()).launch.url, headers };
  for (const settings of [{ llm: { headers } }, { servers: { box } }]) {
    expect((await (await benchmark({ script, ...settings })).run()).stderr).toContain("The value of x-team");
  }
});

test("models and servers are reached through the proxy, with the query of their address", async () => {
  const seen = [];
  const proxy = createServer((request, response) => {
    const { hostname, port, pathname, search } = new URL(request.url);
    seen.push(hostname + search);
    const { method, headers } = request;
    const onward = forward({ host: "127.0.0.1", port, path: pathname, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward).on("error", () => response.destroy());
  });
  const address = await listen(proxy);
  // Only the proxy knows these names.
  const hidden = (url, name) => `${url.replace("127.0.0.1", `${name}.invalid`)}?tenant=7`;
  const bench = await benchmark({
    wires: EVERY_WIRE,
    script,
    servers: { box: { url: hidden((await serveCounter()).launch.url, "box") } },
    llm: (wire, fake) => ({ base_url: hidden(fake.url, wire) }),
    env: { HTTP_PROXY: `http://${address}`, NO_PROXY: "elsewhere.invalid" },
  });
  expect((await bench.run()).summary.passed).toBe(4);
  expect(new Set(seen)).toEqual(new Set(["box", ...EVERY_WIRE].map((name) => `${name}.invalid?tenant=7`)));
});
