import { EVERYTHING_SERVER, FILESYSTEM_SERVER } from "#test/mcp.js";
import { repositoryPath } from "#test/command.js";
import { expect, test } from "vitest";

import { benchmark, call, calls, EVERY_WIRE, scripted, shared } from "./support.js";

const object = (properties, more) => ({ type: "object", properties, ...more });
const callEverything = ({ turn, tools }) => (turn === 0 ? calls(...tools.map((name) => call(name))) : undefined);

test("rows 1, 2 and 5: every tool is offered under a legal name of its own, and reaches its server", async () => {
  const awkward = ["x.y/z", "x_y_z", `${"n".repeat(69)}1`, `${"n".repeat(69)}2`, "搜索", "查询"];
  const offers = { "a.b-long-server-name": awkward, a: ["send", "b_c", "b__c"], a_b: ["send", "c"], a__b: ["c"] };
  const quirks = { "a.b-long-server-name": "scroll=", a: "paged", a_b: "looping", a__b: "empty-cursor" };
  const names = Object.keys(offers);
  const bench = await benchmark({
    wires: EVERY_WIRE,
    script: { go: callEverything },
    servers: Object.fromEntries(
      names.map((name) => [name, shared(`schemas=${name}.json`, `label=${name}`, quirks[name] ?? "plain")]),
    ),
    files: Object.fromEntries(
      names.map((name) => [`${name}.json`, Object.fromEntries(offers[name].map((tool) => [tool, object({})]))]),
    ),
    tasks: [
      { question: "go", evaluators: [{ func: 'calls -> where(get(tool) = "x.y/z") -> len', op: "=", value: 1 }] },
    ],
  });
  const run = await bench.run();
  expect(run.summary).toMatchObject({ trials: 4, passed: 4 });
  expect(run.stderr.match(/"\S+" (?=never ends|lists the tool)/g)).toEqual(['"a_b" ']);
  for (const wire of EVERY_WIRE) {
    expect(bench.results("go", wire)).toEqual(names.flatMap((name) => offers[name].map((tool) => `${name}:${tool}`)));
  }
});

test("rows 3 and 4: loose and unusual schemas are accepted, with a warning that names the tool", async () => {
  const schemas = {
    bare: { type: "object" },
    list: object({ list: { type: "array" }, nested: { type: ["array", "null"] }, anything: true }),
    union: { anyOf: [object({ a: {} }), object({ b: { type: "array" } })] },
    odd: object(
      {
        start: object({ x: { type: "number", exclusiveMinimum: 0 } }, { additionalProperties: false }),
        end: { $ref: "#/properties/start" },
        tree: { $ref: "#" },
        lost: { $ref: "#/$defs/missing" },
        additionalProperties: { const: "yes" },
        required: { type: "string", required: true },
      },
      { $schema: "http://json-schema.org/draft-07/schema#", required: ["start", "absent"] },
    ),
  };
  const bench = await benchmark({
    wires: EVERY_WIRE,
    script: { go: callEverything },
    servers: { loose: shared("schemas=schemas.json") },
    files: { "schemas.json": schemas },
  });
  const [run, check] = await Promise.all([bench.run(), bench.command(["check", "spec.yaml", "--connect"])]);
  expect(bench.refusals()).toEqual([]);
  expect(run.summary.passed).toBe(4);
  for (const name in schemas) {
    expect(run.stderr).toContain(`loose__${name}`);
    expect(check.stdout + check.stderr).toContain(`loose__${name}`);
  }
  const odd = bench.requests("go", "gemini")[0].body.tools[0].functionDeclarations.at(-1).parametersJsonSchema;
  expect(Object.keys(odd.properties)).toEqual([...Object.keys(schemas.odd.properties), "absent"]);
  expect(odd.properties.end.properties.x.type).toBe("number");
});

test("row 4: the real Notion, Playwright, filesystem and everything servers suit every provider", async () => {
  const node = (...args) => ({ command: process.execPath, args, isolation: "shared" });
  const bench = await benchmark({
    wires: EVERY_WIRE,
    script: { go: [calls(call("files__list_allowed_directories"))] },
    servers: {
      notion: node(repositoryPath("node_modules/.bin/notion-mcp-server")),
      browser: node(repositoryPath("node_modules/.bin/playwright-mcp")),
      files: node(FILESYSTEM_SERVER, "."),
      everything: node(EVERYTHING_SERVER),
    },
  });
  const run = await bench.run();
  expect(bench.refusals()).toEqual([]);
  expect(run.summary.passed).toBe(4);
  for (const wire of EVERY_WIRE) expect(bench.requests("go", wire)[0].tools.length).toBeGreaterThan(70);
});

test("row 6: agents that share a server keep their own allow-lists, across connections", async () => {
  const allowed = { chat: "count", anthropic: "pid" };
  const bench = await benchmark({
    wires: ["chat", "anthropic"],
    script: { first: callEverything, second: callEverything },
    servers: { box: scripted() },
    agent: (wire) => ({ servers: [{ name: "box", tools: [allowed[wire]] }] }),
  });
  expect((await bench.run()).summary.passed).toBe(4);
  for (const [wire, tool] of Object.entries(allowed)) {
    for (const { tools } of bench.fakes[wire].requests) expect(tools).toEqual([`box__${tool}`]);
  }
  expect(bench.results("first", "anthropic")).not.toEqual(bench.results("second", "anthropic"));
});
