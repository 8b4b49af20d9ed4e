import { expect, onTestFinished } from "vitest";

import { alidade } from "#test/command.js";
import { eventually } from "#test/waiting.js";

/** An agent whose scripted model takes `turns`. */
export const scripted = (name, turns, config = {}, more = {}) => [
  { kind: "llm", spec: { name: `${name}-model`, type: "scripted", config: { rules: [{ turns }] } } },
  { kind: "agent", spec: { name, type: "function-call", config: { llm: `${name}-model`, ...config }, ...more } },
];

/** Starts `alidade mcp` on a free port, and checks at the test's end that it stops when told to. */
export async function serveHttp(cwd, args = [], env = {}) {
  const serving = alidade(["mcp", "spec.yaml", "--port", "0", ...args], { cwd, env });
  onTestFinished(async () => {
    serving.child.kill();
    expect((await serving).status).toBe(130);
  });
  let printed = "";
  serving.child.stderr.on("data", (text) => (printed += text));
  await eventually(() => expect(printed).toMatch(/Serving MCP at/));
  return { printed, url: new URL(/at (\S+)/.exec(printed)[1]), authorization: /Bearer \S+/.exec(printed)?.[0] };
}
