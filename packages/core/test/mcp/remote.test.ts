import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { signIn } from "@alidade/core";
import { project } from "#test/command.js";
import { serveFetch } from "#test/loopback.js";
import { serverPlan, startServer } from "#test/mcp.js";
import { serveCounter, serveWithOAuth } from "#test/remote-mcp.js";
import { describe, expect, test } from "vitest";

const status = (code, headers) => new Response(null, { status: code, headers });

test("each trial has its own session, which is ended with it (known failure 21)", async () => {
  const { launch, sessions } = await serveCounter();
  const { trial } = await startServer(launch);
  const run = async (session) => [await session.text("count"), await session.text("count"), await session.close()];
  expect(await Promise.all([run(trial()), run(trial())])).toEqual(Array(2).fill(["1", "2", undefined]));
  expect(sessions.size).toBe(0);
});

describe("an expired session (known failure 20)", () => {
  test.each([404, 400])("is replaced once for all the calls that met a %i", async (code) => {
    const { launch, sessions } = await serveCounter(undefined, code);
    const { trial, notices } = await startServer(launch, { isolation: "shared" });
    await trial().call("count");
    sessions.clear();
    expect((await Promise.all([1, 2, 3].map(() => trial().text("count")))).sort()).toEqual(["1", "2", "3"]);
    expect(notices[0].code).toBe("session-expired");
  });

  test("is replaced later when the first reconnection fails", async () => {
    let isDown = false;
    const { launch, sessions } = await serveCounter(
      (_request, { method }) => isDown && method === "initialize" && status(503),
    );
    const session = (await startServer(launch, { isolation: "shared" })).trial();
    sessions.clear();
    isDown = true;
    await expect(session.call("count")).rejects.toThrow("HTTP 503");
    isDown = false;
    expect(await session.text("count")).toBe("1");
  });

  test("is a fault when the new one is refused too", async () => {
    let calls = 0;
    const { launch } = await serveCounter((_request, { method }) => method === "tools/call" && ++calls && status(404));
    await expect((await startServer(launch)).trial().call("count")).rejects.toMatchObject({ code: "server-failed" });
    expect(calls).toBe(2);
  });
});

test("a call that meets 429 waits and goes again, and one that meets 500 does not", async () => {
  const replies = [status(429, { "retry-after": "0" }), undefined, status(500)];
  const { launch } = await serveCounter((_request, { method }) => method === "tools/call" && replies.shift());
  const session = (await startServer(launch, { isolation: "shared" })).trial();
  expect(await session.text("count")).toBe("1");
  expect(session.waits).toHaveLength(1);
  await expect(session.call("count")).rejects.toMatchObject({ code: "server-failed" });
  expect(await session.text("count")).toBe("2");
});

test("a large integer in the arguments keeps its digits", async () => {
  let body;
  const { launch } = await serveCounter(async (request, { method }) => {
    if (method === "tools/call") body = await request.text();
  });
  await (await startServer(launch)).trial().call("count", { id: 9007199254740993n });
  expect(body).toContain('"id":9007199254740993}');
});

test("a wrong path is reported by its first answer", async () => {
  const origin = await serveFetch(() => new Response("Nothing here", { status: 404 }));
  await expect(startServer({ transport: "http", url: `${origin}/typo?key=dummy` })).rejects.toThrow(
    `${origin}/typo: HTTP 404 Nothing here`,
  );
});

test("a bearer token comes from a header, and a wrong one stops the run", async () => {
  const { launch } = await serveCounter(
    ({ headers }) => headers.get("authorization") !== "Bearer right" && status(401),
  );
  const start = (TOKEN) =>
    startServer({ ...launch, headers: { Authorization: "Bearer {{TOKEN}}" } }, { plan: { env: { TOKEN } } });
  expect(await (await start("right")).trial().text("count")).toBe("1");
  await expect(start("wrong")).rejects.toMatchObject({ code: "server-unauthorized", fatal: true });
});

test("client credentials get one token for all trials, and it is reported for redaction", async () => {
  const { launch, state } = await serveWithOAuth();
  const secrets = [];
  const oauth = { grant: "client_credentials", client_id: "id", client_secret: "{{SECRET}}" };
  const pool = { onSecret: (...secret) => secrets.push(secret) };
  const start = (SECRET) => startServer({ ...launch, oauth }, { pool, plan: { env: { SECRET } } });
  const { trial } = await start("right");
  expect(await Promise.all([trial().text("count"), trial().text("count")])).toEqual(["1", "1"]);
  expect(state.grants).toEqual(["client_credentials"]);
  expect(secrets).toContainEqual(["test.access_token", "access-1"]);
  await expect(start("wrong")).rejects.toMatchObject({ code: "server-unauthorized", fatal: true });
});

test("credentials go only to the issuer that the spec states", async () => {
  const [{ launch, state, origin }, other] = [await serveWithOAuth(), await serveWithOAuth()];
  const oauth = { grant: "client_credentials", client_id: "id", client_secret: "right" };
  await expect(startServer({ ...launch, oauth: { ...oauth, issuer: other.origin } })).rejects.toThrow("`issuer` is");
  expect(state.grants).toEqual([]);
  await startServer({ ...launch, oauth: { ...oauth, issuer: origin } });
  expect(state.grants).toEqual(["client_credentials"]);
});

test("a browser sign-in is stored privately, and later runs use and refresh it", async () => {
  const { launch, state } = await serveWithOAuth();
  const cwd = project();
  const start = () => startServer(launch, { pool: { cwd }, isolation: "shared" });
  await expect(start()).rejects.toThrow("Run `alidade login`");

  const showUrl = async (url) => {
    const redirect = new URL(url).searchParams.get("redirect_uri");
    expect((await fetch(`${redirect}?code=stale&state=another`)).status).toBe(400);
    await fetch(url);
  };
  expect((await signIn(serverPlan(launch), { fetch, cwd, showUrl })).tools).toHaveLength(1);
  const folder = join(cwd, ".alidade/tokens");
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".json")),
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const [first, second] = [await start(), await start()];
  state.valid = undefined;
  await Promise.all([1, 2, 3, 4].map(() => first.trial().call("count")));
  expect(await second.trial().text("count")).toBe("1");
  expect(state.grants).toEqual(["authorization_code", "refresh_token"]);
  expect(readFileSync(file, "utf8")).toContain("refresh-2");

  Object.assign(state, { valid: undefined, issued: 9 });
  await expect(first.trial().call("count")).rejects.toThrow("Run `alidade login`");
});

test("a sign-in that is denied says so", async () => {
  const { launch } = await serveWithOAuth();
  const showUrl = async (url) => {
    const query = new URL(url).searchParams;
    await fetch(`${query.get("redirect_uri")}?error=access_denied&state=${query.get("state")}`);
  };
  await expect(signIn(serverPlan(launch), { fetch, cwd: project(), showUrl })).rejects.toThrow("access_denied");
});
