import { project } from "#test/command.js";
import { SCRIPTED_SERVER, scriptedLaunch, startServer } from "#test/mcp.js";
import { expect, test } from "vitest";

const { PATH } = process.env;
const launched = async (session) => JSON.parse(await session.text("launch"));

test("a server's variables go over a safe base, and nothing else is inherited (known failure 18)", async () => {
  const directory = project();
  const launch = { transport: "stdio", command: "node", args: [SCRIPTED_SERVER], env: { A: "1", B: "x{{ KEY }}" } };
  const env = { PATH, SECRET: "dummy", KEY: "k", no_proxy: "localhost" };
  const { trial } = await startServer(launch, { isolation: "shared", plan: { env, directory } });
  const seen = await launched(trial());
  expect(seen.env).toMatchObject({ A: "1", B: "xk", no_proxy: "localhost" });
  expect(Object.keys(seen.env)).toContain("PATH");
  expect(Object.keys(seen.env).filter((name) => ["SECRET", "KEY"].includes(name))).toEqual([]);
  expect(seen.cwd).toBe(directory);
});

test("every unset variable is named before anything starts (known failure 18)", async () => {
  const launch = { ...scriptedLaunch("{{ROOT}}"), env: { AUTH: "Bearer {{KEY}}", TOKEN: "{{TOKEN}}" } };
  await expect(startServer(launch, { variables: [{ name: "TOKEN" }] })).rejects.toMatchObject({
    code: "variable-unset",
    invalidInput: true,
    message: expect.stringContaining("needs ROOT, KEY, TOKEN"),
  });
});

test("a preset's optional variable is left out, and its required one is not", async () => {
  const launch = { ...scriptedLaunch("read-only"), env: { KEY: "{{KEY}}", BASE_URL: "{{BASE_URL}}" } };
  const definition = { name: "test", launch, needs: { variables: [{ name: "KEY" }] } };
  await expect(startServer(undefined, { plan: { definition } })).rejects.toThrow("needs KEY,");
  const { trial } = await startServer(undefined, { plan: { definition, env: { KEY: "k", BASE_URL: "" } } });
  const { env } = await launched(trial());
  expect([env.KEY, env.BASE_URL]).toEqual(["k", undefined]);
});

test("a document that configures a preset fills in the preset's variables", async () => {
  const definition = { name: "files", launch: scriptedLaunch("root={{ROOT}}") };
  const source = { transport: "preset", preset: "files", env: { ROOT: "{{trial.dir}}" } };
  const { handle, trial } = await startServer(source, { plan: { definition } });
  const session = trial();
  expect(handle.isolation).toBe("trial");
  expect((await launched(session)).quirks.root).toBe(session.folder);
});

test("a launch waits for the variables that prepare actions set, and follows them", async () => {
  const { handle, trial } = await startServer(scriptedLaunch("root={{ROOT}}"), { plan: { hasActions: true } });
  expect(handle).toMatchObject({ profile: undefined, isolation: "exclusive" });
  const variables = {};
  const session = trial(() => variables);
  await expect(session.tools()).rejects.toMatchObject({ code: "variable-unset" });
  for (const root of ["first", "second"]) {
    variables.ROOT = root;
    expect((await launched(session)).quirks.root).toBe(root);
  }
});

test("a URL without a scheme, and a gateway without an address, are refused", async () => {
  await expect(startServer({ transport: "http", url: "localhost:1/mcp" })).rejects.toThrow("starts with http://");
  await expect(startServer(undefined, { plan: { gateway: "" } })).rejects.toThrow("needs MCP_GATEWAY_ADDRESS");
});
