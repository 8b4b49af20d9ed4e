// The client that the official conformance suite drives: Alidade's own pool, given the settings that a spec would hold.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { createServerPool } from "../../../packages/core/src/mcp/pool.js";

const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const { client_id, client_secret, private_key_pem, signing_algorithm } = JSON.parse(
  process.env.MCP_CONFORMANCE_CONTEXT ?? "{}",
);
const oauth = {
  grant: scenario.includes("client-credentials") ? "client_credentials" : "browser",
  client_id,
  client_secret,
  private_key: private_key_pem,
  algorithm: signing_algorithm,
  // Only ever sent as a client's id; nothing fetches it.
  client_metadata_url: "https://conformance-test.local/client-metadata.json",
};
const source = { transport: "http", url: process.argv.at(-1), oauth };
const cwd = mkdtempSync(join(tmpdir(), "alidade-conformance-"));
const signal = new AbortController().signal;

// The suite's sign-in page redirects at once, so a fetch does all that a browser would.
const pool = createServerPool({ fetch, cwd, showUrl: async (url) => void (await fetch(url)) });
const declaration = {
  name: "suite",
  source,
  directory: cwd,
  variables: [],
  isolation: "shared",
  elicitation: "defaults",
};
try {
  const plan = { name: "suite", declaration, directory: cwd, env: {}, hasActions: false };
  const start = () => pool.start(plan, { signal, notice() {} });
  const handle = await start().catch((error) => {
    // These two name an issuer that RFC 8414 forbids, so a user has to state it, as the error message asks.
    if (!/metadata-var[23]/.test(scenario) || !error.message.includes("oauth.issuer")) throw error;
    oauth.issuer = error.cause.received;
    return start();
  });
  try {
    const session = handle.open({ directory: () => cwd, variables: () => ({}), notice() {}, waiting: (wait) => wait });
    for (const { name } of await session.listTools(signal)) {
      await session.callTool(name, name === "add_numbers" ? { a: 5, b: 3 } : {}, signal);
    }
  } finally {
    await handle.close();
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
