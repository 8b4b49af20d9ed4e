import { createRequire } from "node:module";
import { dirname } from "node:path";

import { defineServer, type ServerDefinition } from "@alidade/core";

import { NEEDS_MAPS_KEY, probeMapsKey } from "../../maps/google.js";
import { npx, passOn, uvx, type Variable } from "./launchers.js";

const DATABASE: Variable = { name: "POSTGRES_ADDRESS", hint: "It is a URL: postgresql://user:password@host/database." };

const fetchPages = defineServer({
  name: "fetch",
  description: "Fetches a public web page as Markdown.",
  isolation: "shared",
  ...uvx(["mcp-server-fetch@2026.10.24", "--ignore-robots-txt"]),
});

const markitdown = defineServer({
  name: "markitdown",
  description: "Converts a document, local or on the web, to Markdown.",
  isolation: "shared",
  ...uvx(["markitdown-mcp@0.0.1a8"]),
});

const googleMaps = defineServer({
  name: "google-maps",
  description: "Places, directions, distances and elevations from Google Maps.",
  isolation: "shared",
  ...npx(["@modelcontextprotocol/server-google-maps@0.6.2"], {
    variables: [...NEEDS_MAPS_KEY.variables],
    env: passOn("GOOGLE_MAPS_API_KEY"),
  }),
  probe: probeMapsKey,
});

function filesystem(name: string, folder: string): ServerDefinition {
  return defineServer({
    name,
    description: `Reads and writes the files under ${folder}.`,
    isolation: "exclusive",
    ...npx(["@modelcontextprotocol/server-filesystem@2026.8.31", `{{${folder}}}`], {
      variables: [{ name: folder, hint: "It names the folder that the agent may read and change." }],
    }),
  });
}

// It only reads, but a task's prepare and cleanup may write what it reads. Its SQL can also end its own transaction.
const postgres = defineServer({
  name: "postgres",
  description: "Read-only SQL on a Postgres database.",
  isolation: "exclusive",
  ...npx(["@modelcontextprotocol/server-postgres@0.6.2", "{{POSTGRES_ADDRESS}}"], { variables: [DATABASE] }),
});

const postgresPro = defineServer({
  name: "postgres-pro",
  description: "SQL that may write, query plans and health checks on a Postgres database.",
  isolation: "exclusive",
  ...uvx(["--overrides", "postgres-mcp.txt", "postgres-mcp@0.3.0", "--access-mode", "unrestricted"], {
    // uv splits the path of an overrides file at its spaces, so the server starts beside the file.
    cwd: dirname(createRequire(import.meta.url).resolve("#presets/postgres-mcp.txt")),
    variables: [DATABASE],
    env: { DATABASE_URI: "{{POSTGRES_ADDRESS}}" },
  }),
});

export const dataServers: readonly ServerDefinition[] = [
  fetchPages,
  markitdown,
  googleMaps,
  filesystem("filesystem", "FILESYSTEM_DIRECTORY"),
  filesystem("filesystem_mcpmark", "FILESYSTEM_TEST_DIR"),
  postgres,
  postgresPro,
];
