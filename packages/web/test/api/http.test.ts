import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { routes } from "@alidade/web/contract";
import { expect, it } from "vitest";

import { project } from "#test/command.js";
import { collect } from "#test/waiting.js";

import { clientOf, refused, serve, sourceOf, specOf } from "./serve.js";

/** Unlike `fetch`, this sends any `Host` and path as given. */
function send(url, path, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { path, ...options }, async (reply) =>
      resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) }),
    )
      .on("error", reject)
      .end(body);
  });
}

const SLOW = specOf({ turns: [{ text: "yes", delay: 500 }] });

it("answers 401 on every operation of its OpenAPI document but health, and 403 below the operation's role", async () => {
  const { url, token, signUp } = await serve();
  const users = { member: await signUp("viewer", "viewer"), admin: await signUp("member", "member") };
  const { paths, openapi } = await (await fetch(`${url}/api/openapi.json`)).json();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  expect(openapi).toBe("3.1.0");
  expect(operations.map(({ operationId }) => operationId).sort()).toEqual(Object.keys(routes).sort());
  expect(operations.filter(({ security }) => security.length === 0).map(({ path }) => path)).toEqual(["/api/health"]);

  for (const { path, method, operationId } of operations.filter(({ security }) => security.length > 0)) {
    const statusWith = async (headers) =>
      (await send(url, `${path.replace(/\{\w+\}/g, "x")}?token=${token}`, { method, headers })).status;
    expect([await statusWith({}), await statusWith({ authorization: `Bearer ${token}x` })], operationId).toEqual([
      401, 401,
    ]);
    const lesser = users[routes[operationId].role];
    if (lesser) expect(await statusWith({ authorization: `Bearer ${lesser.token}` }), operationId).toBe(403);
  }
  expect(await (await fetch(`${url}/api/health`)).json()).toEqual({ status: "ok" });
  expect((await send(url, "/api/unknown")).status).toBe(401);
});

it("lets only stored tokens in without a link, and forgets a link when it stops", async () => {
  const first = await serve();
  const { secret } = await first.admin.createToken();
  await first.close();
  const { url, link } = await serve({ cwd: first.cwd, link: false });
  expect(link).toBeUndefined();
  for (const token of [first.token, undefined, ""]) await refused(clientOf(url, token).me(), 401);
  expect((await clientOf(url, secret).me()).user.name).toBe("operator");
});

it("refuses other hosts' names and other sites' pages", async () => {
  const { url, token } = await serve({ allowedHosts: ["evals.test"] });
  const statusWith = async (headers, path = "/api/me") =>
    (await send(url, path, { headers: { authorization: `Bearer ${token}`, ...headers } })).status;
  for (const headers of [
    { origin: url },
    { host: "localhost:9" },
    { host: "EVALS.test", origin: "https://evals.test" },
    { origin: "https://evals.test" },
  ]) {
    expect(await statusWith(headers), JSON.stringify(headers)).toBe(200);
  }
  for (const host of ["other.test", "localhost.other.test", "192.0.2.1"]) {
    expect([await statusWith({ host }), await statusWith({ host }, "/")], host).toEqual([403, 403]);
  }
  for (const origin of ["https://other.test", "null", "http://127.0.0.1:9"])
    expect(await statusWith({ origin }), origin).toBe(403);
  await expect(serve({ allowedHosts: ["*"] })).rejects.toThrow(/not a host's name/);
  await expect(serve({ port: Number(new URL(url).port) })).rejects.toThrow(/another program has that port/);
});

it("says what is wrong with a request", async () => {
  const { url, token, admin } = await serve({ limits: { bodyBytes: 1000 } });
  const post = (body, headers) =>
    send(url, "/api/check", {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    });
  expect(await post("{")).toMatchObject({ status: 400, text: expect.stringContaining("not JSON") });
  expect((await post("{}", { "content-type": "text/plain" })).status).toBe(415);
  expect((await post(" ".repeat(1001))).status).toBe(413);
  expect((await post(" ".repeat(1001), { "transfer-encoding": "chunked" })).status).toBe(413);
  expect((await post('{"spec":"a.yaml"}', { "transfer-encoding": "chunked" })).status).toBe(200);
  await expect(admin.startRun({ spec: "a.yaml", repeats: 2 })).rejects.toThrow(/repeats/);
  await expect(admin.listRuns({ limit: 501 })).rejects.toThrow(/^limit: /);
  await expect(admin.check({ spec: "a.yaml", files: { "../b": "" } })).rejects.toThrow(/relative path/);
  await refused(admin.getProject({ project: "a\0" }), 400);
  for (const path of ["../a.yaml", "/a.yaml", ".env", "a/../../b", "a\\b", "a//b"])
    await refused(admin.getLocalSpec({ path }), 400);
});

it("limits each sender's rate apart", async () => {
  const { url, admin, signUp } = await serve({ limits: { requestsPerMinute: 3, unsignedRequestsPerMinute: 1 } });
  const ada = await signUp("ada", "viewer");
  expect((await send(url, "/api/runs")).status).toBe(401);
  expect(await send(url, "/api/runs")).toMatchObject({
    status: 429,
    headers: { "retry-after": expect.stringMatching(/^\d+$/) },
  });
  expect((await send(url, "/api/health")).status).toBe(200);
  await admin.me();
  await refused(admin.me(), 429);
  expect((await ada.me()).user.name).toBe("ada");
});

it("limits a member's runs and streams, and ends a stream with its token", async () => {
  const { admin, signUp } = await serve({ limits: { runs: 1, streams: 1, streamHeartbeatMs: 20 } });
  const ada = await signUp("ada", "member");
  await ada.createProject({ name: "p" });
  const { id: run } = await ada.startRun(sourceOf(SLOW, { project: "p" }));
  await refused(ada.startRun(sourceOf(SLOW, { project: "p" })), 429, "too-many-runs");

  const leaving = new AbortController();
  await ada.followRun({ run, signal: leaving.signal });
  await refused(ada.followRun({ run }), 429, "too-many-streams");
  leaving.abort();
  let events;
  await expect.poll(async () => (events = await ada.followRun({ run })), { timeout: 60_000 }).toBeDefined();
  const reading = collect(events);
  await admin.revokeToken({ token: (await ada.listTokens()).items[0].id });
  expect((await reading)[0].type).toBe("progress");
  expect((await admin.getRun({ run })).status).toBe("running");
});

it("serves the dashboard's files, and its page for deep links, under a strict policy", async () => {
  const folder = project({
    "pages/index.html": "<p>page</p>",
    "pages/assets/app-1.js": "app()",
    "private.txt": "private",
  });
  const { url } = await serve({ dashboard: join(folder, "pages") });
  for (const path of ["/", "/runs/a.b/trials/c%2Fd", "/../private.txt", "/..%2fprivate.txt"]) {
    const { text, headers } = await send(url, path);
    expect([text, headers["cache-control"]], path).toEqual(["<p>page</p>", "no-cache"]);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
  }
  expect(await send(url, "/assets/app-1.js")).toMatchObject({
    text: "app()",
    headers: { "cache-control": expect.stringContaining("immutable") },
  });
  expect((await send(url, "/assets/gone.js")).status).toBe(404);
});
