import { defineOp, definePlugin, z } from "@alidade/core";
import { expect, it, onTestFinished } from "vitest";

import { serve } from "#test/stand-in.js";
import { isPlaceholder, numberAt, toNumber } from "../../src/shared/answers.js";
import { fetchJson } from "../../src/shared/http.js";
import { grade, gradeAll } from "../support/grade.js";

it("reads only finite, plain numbers", () => {
  expect([1.5, " -2.50 ", "1e3", ".5", 10n].map(toNumber)).toEqual([1.5, -2.5, 1000, 0.5, 10]);
  for (const value of ["nan", "inf", "1e999", "", "0x10", "1,000", "5%", true, null, [1]])
    expect(toNumber(value)).toBeUndefined();
});

it("knows the slots of an output format", () => {
  expect(["[City]", " <id> ", "...", ""].every(isPlaceholder)).toBe(true);
  expect(["Paris", "[1] and [2]", "Inc."].some(isPlaceholder)).toBe(false);
});

async function counter(handle) {
  const standIn = await serve(handle);
  onTestFinished(standIn.close);
  const service = { name: "Counter", url: "", variable: "COUNTER_URL" };
  const op = defineOp({
    name: "count",
    async run(answer, context) {
      const request = { path: "/count", query: { of: "a&b" }, allow: [404], shape: z.object({ count: z.number() }) };
      const count = () =>
        context.lookUp("count", null, (tools) => fetchJson({ ...tools, env: context.env }, service, request));
      await count();
      return { passed: numberAt(answer, "count") === (await count())?.count };
    },
  });
  return { standIn, plugins: [definePlugin({ name: "counter", ops: [op] })], env: { COUNTER_URL: standIn.url } };
}

it("looks up once in a trial", async () => {
  const options = await counter(() => ({ count: 3 }));
  const cases = ["3", 4, "nan"].map((count) => ({ op: "count", answer: { count } }));
  expect((await gradeAll(cases, options)).map(({ status }) => status)).toEqual(["passed", "failed", "failed"]);
  expect(options.standIn.requests.map(({ query }) => query.of)).toEqual(["a&b", "a&b", "a&b"]);
});

it.each([
  ["an allowed status", () => undefined, "failed", 1],
  ["an outage", () => new Response("", { status: 503 }), "errored", 4],
  ["a refusal", () => new Response("", { status: 401 }), "errored", 1],
  ["a page that is not JSON", () => new Response("<html>"), "errored", 4],
])("grades %s", async (_, handle, status, requests) => {
  const options = await counter(handle);
  expect(await grade({ op: "count", answer: { count: 3 } }, options)).toMatchObject({ status });
  expect(options.standIn.requests).toHaveLength(requests);
});

it("quotes no part of a key that a service echoes", async () => {
  const key = "0123456789abcdef".repeat(4);
  const options = await counter(() => new Response(`${"No. ".repeat(40)}${key} is refused.`, { status: 401 }));
  const { reason } = await grade(
    { op: "count", answer: { count: 3 } },
    { ...options, env: { ...options.env, COUNTER_KEY: key } },
  );
  expect(reason).toContain("HTTP 401: No.");
  expect(reason).not.toContain(key.slice(0, 8));
});
