import { nameTools } from "@alidade/core";
import { scriptedLaunch, startServer } from "#test/mcp.js";
import fc from "fast-check";
import { expect, test } from "vitest";

const LEGAL = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

test("a legal name is the server's and the tool's", () => {
  expect(nameTools([{ server: "google-maps", name: "geocode" }])).toEqual(["google-maps__geocode"]);
});

test("long and illegal names get distinct, stable aliases (known failure 1)", () => {
  const tools = ["x.y/z", `${"t".repeat(69)}1`, `${"t".repeat(69)}2`].map((name) => ({
    server: "a.b-long-server-name",
    name,
  }));
  const names = nameTools(tools);
  expect(names[0]).toMatch(/^a_b-long-server-name__x_y_z_[0-9a-f]{8}$/);
  for (const name of names) expect(name).toMatch(LEGAL);
  expect(new Set(names).size).toBe(3);
  expect(tools.flatMap((tool) => nameTools([tool]))).toEqual(names);
});

test("tools whose names clash each reach their own server (known failure 2)", async () => {
  const offered = { a: "send,b_c,b__c", a_b: "send,c", a__b: "c" };
  const tools = [];
  for (const [server, list] of Object.entries(offered)) {
    const trial = (await startServer(scriptedLaunch(`tools=${list}`, `label=${server}`, "read-only"))).trial();
    tools.push(...list.split(",").map((name) => ({ server, name, trial })));
  }
  const byAlias = new Map(nameTools(tools).map((alias, index) => [alias, tools[index]]));
  expect(byAlias.size).toBe(6);
  for (const { server, name, trial } of byAlias.values()) expect(await trial.text(name)).toBe(`${server}:${name}`);
});

test("any names become legal and unique, whatever their order", () => {
  const word = fc.oneof(
    fc.string({ unit: fc.constantFrom("a", "_", ".", "1"), maxLength: 4 }),
    fc.string({ unit: "binary", size: "medium" }),
  );
  const tools = fc.uniqueArray(fc.record({ server: word, name: word }), { selector: JSON.stringify });
  const property = fc.property(tools, (list) => {
    const names = nameTools(list);
    expect(names.filter((name) => LEGAL.test(name))).toEqual([...new Set(names)]);
    expect(nameTools(list.toReversed()).reverse()).toEqual(names);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
