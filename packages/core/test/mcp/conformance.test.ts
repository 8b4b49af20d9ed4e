import { execFile, execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { promisify, stripVTControlCharacters } from "node:util";

import { project, repositoryPath } from "#test/command.js";
import { build } from "tsup";
import { afterAll, beforeAll, expect, test } from "vitest";

const suite = repositoryPath("node_modules/@modelcontextprotocol/conformance/dist/index.js");
const outDir = repositoryPath(`packages/core/.cache/conformance-${process.pid}`);
const scenarios = execFileSync(process.execPath, [suite, "list", "--client"], { encoding: "utf8" }).match(
  /(?<=- )\S+/g,
);

// Built once, since compiling it for each scenario would take most of the time.
beforeAll(() =>
  build({
    entry: { client: repositoryPath("test/support/mcp/conformance-client.ts") },
    outDir,
    format: "esm",
    config: false,
    silent: true,
    external: [/^(?!@alidade\/)[^./]/],
  }),
);
afterAll(() => rmSync(outDir, { recursive: true, force: true }));

test("the suite has the client scenarios that docs/servers.md counts", () => {
  expect(scenarios).toHaveLength(23);
});

// `sse-retry` also warns of a reconnection that comes 200 ms late, which a busy machine can cause.
test.each(scenarios)("conformance: %s", { retry: 2 }, async (scenario) => {
  const command = `"${process.execPath}" "${outDir}/client.js"`;
  const args = [suite, "client", "--command", command, "--scenario", scenario, "--timeout", "100000"];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: project() });
  expect(stripVTControlCharacters(stdout + stderr)).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
});
