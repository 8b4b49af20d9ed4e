import { describe, expect, it } from "vitest";

import { alidade, project } from "#test/command.js";
import { serveFetch } from "#test/loopback.js";
import { task } from "#test/spec.js";
import { eventually } from "#test/waiting.js";

import { says, spec } from "./support.js";

/** An MCP server with one tool, behind an authorization server that lets anyone in. */
function serveProtected() {
  return serveFetch(async (request) => {
    const { origin, pathname, searchParams } = new URL(request.url);
    switch (pathname) {
      case "/.well-known/oauth-authorization-server":
        return Response.json({
          issuer: origin,
          response_types_supported: ["code"],
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
        });
      case "/register":
        return Response.json({ ...(await request.json()), client_id: "client" });
      case "/authorize":
        return Response.redirect(`${searchParams.get("redirect_uri")}?code=code&state=${searchParams.get("state")}`);
      case "/token":
        return Response.json({ access_token: "the-access-token", token_type: "Bearer" });
      case "/mcp":
        return answerMcp(request);
      default:
        return new Response(null, { status: 404 });
    }
  });
}

async function answerMcp(request) {
  if (request.headers.get("authorization") !== "Bearer the-access-token") return new Response(null, { status: 401 });
  if (request.method !== "POST") return new Response(null, { status: 405 });
  const { id, method } = await request.json();
  if (id === undefined) return new Response(null, { status: 202 });
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "n", version: "1" } },
    "tools/list": { tools: [{ name: "look", inputSchema: { type: "object" } }] },
  }[method];
  return Response.json({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: method } }) });
}

describe("login", () => {
  it("stores a sign-in that the next run uses", async () => {
    const server = { name: "notes", type: "http", config: { url: `${await serveProtected()}/mcp` } };
    const cwd = project({
      "spec.yaml": spec([says("yes")], {
        agent: { servers: [{ name: "notes" }] },
        more: [{ kind: "server", spec: server }],
      }),
      "tasks/a.json": task("?", "yes"),
    });
    const refused = await alidade(["run", "spec.yaml"], { cwd });
    expect(refused.stdout + refused.stderr).toContain("alidade login");

    const login = alidade(["login", "spec.yaml"], { cwd });
    let shown = "";
    login.child.stderr.on("data", (text) => (shown += text));
    await fetch(await eventually(() => shown.match(/http:\S+(?=\n)/)[0]));
    expect(await login).toMatchObject({ status: 0, stdout: "Signed in to notes, which offers 1 tool.\n" });
    expect((await alidade(["run", "spec.yaml", "--min-pass", "1"], { cwd })).status).toBe(0);
  });

  it.each([[[]], [["nowhere"]], [["calculator"]]])("exits 2 when %j is no remote server", async (server) => {
    const cwd = project({ "spec.yaml": spec([says("yes")]) });
    expect((await alidade(["login", "spec.yaml", ...server], { cwd })).status).toBe(2);
  });
});
