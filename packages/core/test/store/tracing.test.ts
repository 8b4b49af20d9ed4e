import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

import { trace } from "@opentelemetry/api";
import { describe, expect, test } from "vitest";

import { createOtlpExporter, fileCollector, memoryCollector, storeCollector } from "@alidade/core";
import { project } from "#test/command.js";
import { during, listen } from "#test/loopback.js";
import { freePort } from "#test/services.js";
import { task } from "#test/spec.js";
import { collect } from "#test/waiting.js";

import { trialEvents } from "../reports/sample.js";
import { relay, setUp, tool } from "../runner/harness.js";
import { runStart, trial } from "./journal.js";
import { open } from "./open.js";

const inRun = (events) => events.map((event) => ({ ...event, runId: "r1" }));
const journal = [runStart(), ...trialEvents(trial(0), "private words")];

describe("collectors", () => {
  async function feed(collector) {
    for (const [index, event] of inRun([...journal, { type: "text", text: "piece" }]).entries()) {
      collector.onEvent(event);
      if (index % 3 === 0) await new Promise(setImmediate);
    }
    await collector.close();
    return collector;
  }

  test("keep the journal in memory, in a file and in a second store", async () => {
    const folder = project();
    expect((await feed(memoryCollector())).events).toEqual(inRun(journal));

    await feed(fileCollector(join(folder, "log/trace.jsonl")));
    const lines = readFileSync(join(folder, "log/trace.jsonl"), "utf8").trimEnd().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toEqual(inRun(journal));

    await feed(storeCollector(join(folder, "copy.db")));
    const copy = await open(join(folder, "copy.db"));
    expect(await collect(copy.events("r1"))).toEqual(journal.map((event, at) => ({ ...event, cursor: at + 1 })));
  });

  test("report a failure when they are closed", async () => {
    await expect(feed(fileCollector(project()))).rejects.toThrow("EISDIR");
  });
});

describe("OTLP", () => {
  async function receiver(statuses = []) {
    const requests = [];
    const { url } = await during(
      listen(async (request, response) => {
        requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
        response.writeHead(statuses.shift() ?? 200).end();
      }),
    );
    const spans = () => requests.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);

    return {
      requests,
      spans,
      url,
      env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    };
  }

  function send(env, events = journal) {
    const exporter = createOtlpExporter(env, fetch);
    inRun(events).forEach(exporter.onEvent);
    return exporter.close();
  }

  const attributesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

  test("is off unless the variables ask for it", () => {
    const on = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1" };
    for (const env of [
      {},
      { OTEL_EXPORTER_OTLP_ENDPOINT: "" },
      { ...on, OTEL_SDK_DISABLED: "TRUE" },
      { ...on, OTEL_TRACES_EXPORTER: "none" },
    ]) {
      expect(createOtlpExporter(env, fetch)).toBeUndefined();
    }
  });

  test("a trial is one trace with the GenAI names, and without what was said", async () => {
    const { env, requests, spans } = await receiver();
    const settings = {
      OTEL_EXPORTER_OTLP_HEADERS: "authorization=Bearer%20abc",
      OTEL_RESOURCE_ATTRIBUTES: "team=evals",
    };
    expect(await send({ ...env, ...settings })).toEqual([]);
    expect(requests).toMatchObject([{ url: "/v1/traces", headers: { authorization: "Bearer abc" } }]);
    expect(attributesOf(JSON.parse(requests[0].body).resourceSpans[0].resource)).toEqual({
      team: "evals",
      "service.name": "alidade",
    });

    const nameOf = (id) => spans().find(({ spanId }) => spanId === id)?.name;
    expect(spans().map(({ name, parentSpanId }) => [name, nameOf(parentSpanId)])).toEqual([
      ["chat gpt-5", "invoke_agent solver"],
      ["execute_tool add", "invoke_agent solver"],
      ["chat gpt-5", "invoke_agent solver"],
      ["invoke_agent solver", "trial tasks/0.json"],
      ["trial tasks/0.json", undefined],
    ]);
    expect(new Set(spans().map(({ traceId }) => traceId)).size).toBe(1);
    expect(spans()[0]).toMatchObject({ startTimeUnixNano: "10010000000", endTimeUnixNano: "10410000000" });
    expect(attributesOf(spans()[0])).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.usage.input_tokens": 100,
      "gen_ai.usage.cache_read.input_tokens": 60,
      "gen_ai.usage.output_tokens": 50,
    });
    expect(String(requests[0].body)).not.toMatch(/private words|1 \+ 1/);
    expect(trace.getTracer("other").startSpan("x").isRecording()).toBe(false);
  });

  test("a real run exports its spans", async () => {
    const { env, spans } = await receiver();
    await setUp({ env, script: relay("echo"), tools: [tool("echo", () => "a")], tasks: [task("q", "a")] }).run();
    const names = ["chat fake", "execute_tool echo", "invoke_agent agent", "trial tasks.jsonl#1"];
    expect(spans().map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    expect(new Set(spans().map(({ traceId }) => traceId)).size).toBe(1);
  });

  test("protobuf is the default, and a traces endpoint is used as it stands", async () => {
    const { url, requests } = await receiver();
    await send({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/in` });
    expect(requests).toMatchObject([{ url: "/in", headers: { "content-type": "application/x-protobuf" } }]);
    expect(requests[0].body.includes("\x0achat gpt-5")).toBe(true);
  });

  test("errored and unfinished trials are errors, and a burst loses nothing", async () => {
    const { env, spans } = await receiver();
    const burst = Array.from({ length: 600 }, (_, at) => trialEvents(trial(at, at ? "failed" : "errored"))).flat();
    await send(env, [...burst, trialEvents(trial(600))[0]]);
    expect(spans()).toHaveLength(3001);
    const errors = spans().filter(({ status }) => status.code === 2);
    expect(errors.map((span) => attributesOf(span)["error.type"]).sort()).toEqual(["interrupted", "provider-failed"]);
  });

  test("sampling can turn traces off", async () => {
    const { env, requests } = await receiver();
    await send({ ...env, OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0" });
    expect(requests).toEqual([]);
  });

  test("a busy receiver is tried again, and any other trouble is a warning", async () => {
    const { env, requests } = await receiver([503, 200, 401]);
    expect([await send(env), requests.length]).toEqual([[], 2]);
    expect(await send(env)).toEqual([expect.stringContaining("HTTP 401")]);
    expect(await send({ ...env, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).toEqual([
      expect.stringContaining("grpc is not supported"),
    ]);
    expect(await send({ OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}` })).toHaveLength(1);
  });
});
