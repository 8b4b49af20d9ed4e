import { tmpdir } from "node:os";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";
import { demandToolSchema } from "#test/fake-provider.js";

import { convertSchema, STANDARD } from "../../src/llms/schemas/convert-schema.js";
import { GEMINI } from "../../src/llms/schemas/gemini-dialect.js";
import { closeSchema } from "../../src/llms/schemas/reply-schema.js";
import { connect, definitionOf, FORMATS, user } from "./harness.js";

const tool = (inputSchema) => ({ name: "server__tool", description: "", inputSchema });
const object = (properties, more) => ({ type: "object", properties, ...more });
const convert = (schema, dialect) => convertSchema(schema, dialect, "object");

const awkward = {
  $schema: "http://json-schema.org/draft-07/schema#",
  ...object({
    start: object({ x: { type: "number", minimum: 0, exclusiveMinimum: true } }, { additionalProperties: false }),
    end: { $ref: "#/properties/start", description: "Where to stop." },
    tree: { $ref: "#/definitions/a%20tree" },
    additionalProperties: { const: "yes" },
    pair: { type: "array", items: [{ type: "string" }, { type: "number" }] },
    lost: { $ref: "https://example.com/schema.json" },
  }),
  definitions: {
    "a tree": object({ children: { type: "array", items: { $ref: "#/definitions/a%20tree" } } }),
    unused: {},
  },
};

async function toolsOf(program, ...args) {
  const client = new Client({ name: "test", version: "1" });
  const command = repositoryPath(`node_modules/.bin/${program}`);
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}

describe("real servers' tools", () => {
  let tools;
  beforeAll(async () => {
    const servers = [
      toolsOf("notion-mcp-server"),
      toolsOf("playwright-mcp"),
      toolsOf("mcp-server-filesystem", tmpdir()),
    ];
    tools = (await Promise.all(servers)).flat();
  });

  it.each(Object.keys(FORMATS))("are all accepted by %s, with every parameter", async (format) => {
    const { fake, ask } = await connect(format, ["Hi."]);
    await ask([user("Hi.")], { tools });
    expect(fake.requests[0].tools.length).toBeGreaterThan(60);
    for (const { inputSchema } of tools) {
      const { schema } = convert(inputSchema, format === "gemini" ? GEMINI : STANDARD);
      expect(Object.keys(schema.properties)).toEqual(Object.keys(inputSchema.properties));
    }
    expect(definitionOf(FORMATS[format].type).reviewTools(tools, {})).toEqual([]);
  });
});

it.each(Object.keys(FORMATS))("%s accepts loose schemas (known failure 3) (known failure 4)", async (format) => {
  const loose = [{ type: "object" }, {}, object({ list: { type: "array" } }), awkward, { anyOf: [object({ a: {} })] }];
  const before = JSON.stringify(loose);
  const { ask } = await connect(format, ["Hi."]);
  expect((await ask([user("Hi.")], { tools: loose.map(tool) })).message.text).toBe("Hi.");
  expect(JSON.stringify(loose)).toBe(before);
  const problems = definitionOf(FORMATS[format].type).reviewTools(loose.map(tool), {});
  expect(problems).toMatchObject(loose.map(() => ({ severity: "warning", tool: "server__tool" })));
});

it("keeps references where they are understood, and only the definitions in use", () => {
  const { schema } = convert(awkward, STANDARD);
  expect(Object.keys(schema.$defs)).toEqual(["start", "a_20tree"]);
  expect(schema.properties.end).toEqual({ $ref: "#/$defs/start", description: "Where to stop." });
  expect(schema.properties.start.properties.x).toEqual({ type: "number", exclusiveMinimum: 0 });
  expect(schema.properties.pair.prefixItems).toHaveLength(2);
});

it("inlines for Gemini, bounds recursion and says what was lost (known failure 4)", () => {
  const { schema, warnings } = convert(awkward, GEMINI);
  expect(schema.properties.additionalProperties).toEqual({ enum: ["yes"] });
  expect(schema.properties.end).toEqual({
    ...object({ x: { type: "number", description: "(exclusiveMinimum: 0)" } }),
    description: "Where to stop.",
  });
  expect(schema.properties.tree.properties.children.items.properties.children.items).toEqual(object({}));
  expect(warnings).toEqual([expect.stringContaining("unrolled"), expect.stringContaining("leads nowhere")]);
});

it("merges alternatives at the top level without forbidding either", () => {
  const choice = (kind, key) =>
    object({ kind: { const: kind }, [key]: { type: "string" } }, { required: ["kind", key] });
  expect(convert({ oneOf: [choice("id", "id"), choice("url", "url")] }, STANDARD).schema).toEqual(
    object(
      { kind: { anyOf: [{ const: "id" }, { const: "url" }] }, id: { type: "string" }, url: { type: "string" } },
      { required: ["kind"] },
    ),
  );
});

it("bounds references that fan out", () => {
  const next = (level) => ({ $ref: `#/$defs/${level + 1}` });
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, object({ a: next(n), b: next(n) })]));
  expect(JSON.stringify(convert({ $ref: "#/$defs/0", $defs }, GEMINI).schema).length).toBeLessThan(200_000);
});

it("closes a reply schema only where that forbids nothing that was asked for", () => {
  expect(closeSchema(object({ a: { type: "string" } })).schema.additionalProperties).toBe(false);
  expect(closeSchema(object({ counts: { type: "object" } })).schema).toBeUndefined();
  expect(closeSchema(object({ anything: {} })).schema).toBeUndefined();
});

it("warns of too many tools and of a parameter name that Anthropic refuses", () => {
  const many = Array.from({ length: 129 }, () => tool(object({})));
  expect(definitionOf("openai").reviewTools(many, {})).toMatchObject([{ code: "too-many-tools" }]);
  const odd = [tool(object({ "filter[]": {} }))];
  expect(definitionOf("anthropic").reviewTools(odd, {})).toMatchObject([{ code: "tool-parameter-name" }]);
});

it("turns any schema into one that providers accept", () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, true), tie("schema"));
    const named = fc.dictionary(fc.constantFrom("a", "items", "$ref", "__proto__"), inner, { maxKeys: 2 });
    const list = fc.array(inner, { maxLength: 2 });
    const keywords = {
      type: fc.constantFrom("object", "array", "string", ["array", "null"]),
      $ref: fc.constantFrom("#", "#/$defs/a", "#/properties/a", "#/%", "other.json"),
      required: fc.constantFrom(true, ["a"]),
      items: fc.oneof(inner, list),
      properties: named,
      $defs: named,
      oneOf: list,
      allOf: list,
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  fc.assert(
    fc.property(schema, fc.constantFrom(STANDARD, GEMINI), (source, dialect) => {
      demandToolSchema("tool", convert(source, dialect).schema);
    }),
    { seed: 2, numRuns: 200 },
  );
});
