import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "alidade-tests");

/**
 * The bin folder of a virtual environment that holds `packages`, such as `["mcp-server-time==2026.10.19"]`. It is made
 * once and kept. Workers that race each build their own, and the first to publish a link wins, so no lock can go stale.
 */
export async function pythonWith(packages, { python = "python3" } = {}) {
  const { stdout: version } = await run(python, ["--version"]);
  const key = createHash("sha256")
    .update(JSON.stringify([version, packages.toSorted()]))
    .digest("hex");
  const link = join(cache, `python-${key.slice(0, 16)}`);
  if (!existsSync(link)) {
    mkdirSync(cache, { recursive: true });
    // A virtual environment cannot be moved: its scripts name its path.
    const folder = `${link}-${crypto.randomUUID().slice(0, 8)}`;
    try {
      await run(python, ["-m", "venv", folder]);
      await run(join(folder, "bin", "python"), ["-m", "pip", "install", "--quiet", ...packages]);
      symlinkSync(folder, link);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      if (!existsSync(link)) throw error;
    }
  }
  return join(readlinkSync(link), "bin");
}
