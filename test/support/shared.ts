import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { describe } from "vitest";

const folder = new URL("../../../shared/mcp-universe/", import.meta.url);

/** A path inside MCP-Universe's files, which stay beside the checkout. */
export const sharedPath = (path = "") => fileURLToPath(new URL(path, folder));

/** A suite that reads those files. Without them it is skipped, and its title says why. */
export function describeShared(title, body) {
  if (existsSync(folder)) describe(title, body);
  else describe.todo(`${title} (skipped: ../shared/mcp-universe is not beside this checkout)`);
}
