import { serveFetch } from "./loopback.js";

const status = (code, headers) => new Response(null, { status: code, headers });

/** A counter with one count per session. `intercept(request, message)` may answer in its place. */
export async function serveCounter(intercept = () => undefined, unknownSession = 404) {
  const sessions = new Map();
  const origin = await serveFetch(async (request) => {
    const message = await request
      .clone()
      .json()
      .catch(() => ({}));
    const intercepted = await intercept(request, message);
    if (intercepted) return intercepted;
    const reply = (result, headers) => Response.json({ jsonrpc: "2.0", id: message.id, result }, { headers });
    if (message.method === "initialize") {
      const id = crypto.randomUUID();
      sessions.set(id, 0);
      const serverInfo = { name: "counter", version: "1" };
      return reply(
        { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo },
        { "mcp-session-id": id },
      );
    }
    const id = request.headers.get("mcp-session-id");
    if (request.method === "GET") return status(405);
    if (!sessions.has(id)) return status(unknownSession);
    if (request.method === "DELETE") return sessions.delete(id) && status(200);
    if (message.method === "tools/list") return reply({ tools: [{ name: "count", inputSchema: { type: "object" } }] });
    if (message.method !== "tools/call") return status(202);
    sessions.set(id, sessions.get(id) + 1);
    return reply({ content: [{ type: "text", text: String(sessions.get(id)) }] });
  });
  return { sessions, origin, launch: { transport: "http", url: `${origin}/mcp` } };
}

/** The counter behind an authorization server whose refresh tokens work once. */
export async function serveWithOAuth() {
  const state = { grants: [], issued: 0, valid: undefined };
  const served = await serveCounter(async (request, body) => {
    const { origin, pathname, searchParams } = new URL(request.url);
    if (pathname === "/mcp") return request.headers.get("authorization") !== `Bearer ${state.valid}` && status(401);
    if (pathname === "/register") return Response.json({ ...body, client_id: "registered" });
    if (pathname === "/authorize") {
      return status(302, { location: `${searchParams.get("redirect_uri")}?code=c&state=${searchParams.get("state")}` });
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await request.text());
      const grant = form.get("grant_type");
      state.grants.push(grant);
      const isRefused =
        (grant === "refresh_token" && form.get("refresh_token") !== `refresh-${state.issued}`) ||
        (grant === "client_credentials" && request.headers.get("authorization") !== `Basic ${btoa("id:right")}`);
      if (isRefused) return Response.json({ error: "invalid_grant" }, { status: 400 });
      state.valid = `access-${++state.issued}`;
      return Response.json({
        access_token: state.valid,
        refresh_token: `refresh-${state.issued}`,
        token_type: "Bearer",
      });
    }
    if (pathname !== "/.well-known/oauth-authorization-server") return status(404);
    return Response.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    });
  });
  return { ...served, state };
}
