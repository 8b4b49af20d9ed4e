import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { expect, it } from "vitest";

import { project, repositoryPath } from "#test/command.js";

import { documents } from "../commands/support.js";
import { scripted, serveHttp } from "./support.js";

const suite = repositoryPath("node_modules/@modelcontextprotocol/conformance/dist/index.js");

/** The others need resources, prompts, logging, sampling or elicitation, or call tools that take no question. */
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-error",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

it("passes the official conformance suite's server scenarios that apply", async () => {
  const cwd = project({ "spec.yaml": documents(...scripted("test_error_handling", [{ error: "bad-request" }])) });
  // The suite cannot send a token.
  const { url } = await serveHttp(cwd, ["--no-token"]);
  for (const scenario of SCENARIOS) {
    const args = [suite, "server", "--url", url.href, "--scenario", scenario];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd });
    expect(stdout, scenario).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  }
});
