import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { serveFetch } from "#test/loopback.js";
import { serveCounter } from "#test/remote-mcp.js";
import { expect, onTestFinished, test } from "vitest";

import { benchmark, call, calls, EVERY_WIRE, task, text } from "./support.js";

const SECRETS = {
  header: "hdr-51c0ffee7d1e4a",
  literal: "lit-b7e151628aed2a",
  gateway: "gwy-6a09e667f3bcc9",
  env: 'env-3c6e"f372\\fe94f8',
  password: "pwd-a54ff53a5f1d36",
  query: "qry-510e527fade682",
  queryInVariable: "var-9b05688c2b3e6c",
  word: "sunshine",
};

/** Says its variables in a result, or on stderr as it dies. */
const SERVER = `import { createInterface } from "node:readline";
const own = process.env.BOX_TOKEN + " " + process.env.DB_PASSWORD;
console.log("starting with " + own);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (params?.name === "die") console.error("cannot sign in with " + own), process.exit(1);
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "box", version: own } },
    "tools/list": { tools: ["tell", "die"].map((name) => ({ name, description: own, inputSchema: { type: "object", properties: {} } })) },
    "tools/call": { content: [{ type: "text", text: own }], structuredContent: { env: JSON.stringify(own) } },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`;

test("row 40: no output holds a secret that was echoed, and verdicts survive rescore and replay", async () => {
  let isRefusing = false;
  const remote = await serveCounter(({ url, headers }, { id, method }) => {
    const echo = `${url} ${["authorization", "x-api-key", "x-auth-token"].map((name) => headers.get(name)).join(" ")} ${SECRETS.password}`;
    if (isRefusing) return new Response(echo, { status: 422 });
    return method === "tools/call" && Response.json({ jsonrpc: "2.0", id, result: { content: [text(echo)] } });
  });
  const spans = [];
  const collector = await serveFetch(async (request) => (spans.push(await request.text()), Response.json({})));
  const repeats =
    (tool) =>
    ({ turn, results }) =>
      turn ? `${results[0]}` : calls(call(tool));
  const contains = (question, value) => task(question, { evaluators: [{ func: "raw", op: "contain", value }] });
  const refuses =
    (padding) =>
    ({ headers }) => ({ status: 400, error: `${padding}${headers["x-gateway-key"]} ${JSON.stringify(headers)}` });
  const bench = await benchmark({
    wires: EVERY_WIRE,
    llm: { headers: { "x-gateway-key": "{{GATEWAY}}" } },
    files: { "server.mjs": SERVER, ".env": `DB_PASSWORD=${SECRETS.word}` },
    env: {
      HEADER: SECRETS.header,
      GATEWAY: SECRETS.gateway,
      BOX: SECRETS.env,
      REMOTE_PASSWORD: SECRETS.password,
      QUERY: SECRETS.query,
      OTHER_URL: `${remote.launch.url}?access_token=${SECRETS.queryInVariable}`,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector,
    },
    servers: {
      box: {
        command: process.execPath,
        args: ["server.mjs"],
        env: { BOX_TOKEN: "{{BOX}}", DB_PASSWORD: "{{DB_PASSWORD}}" },
        isolation: "trial",
      },
      remote: {
        url: `${remote.launch.url.replace("//", "//me:{{REMOTE_PASSWORD}}@")}?key={{QUERY}}`,
        headers: { "x-api-key": "{{HEADER}}", "x-auth-token": SECRETS.literal },
        isolation: "shared",
      },
      other: { url: "{{OTHER_URL}}", isolation: "shared" },
    },
    script: {
      local: repeats("box__tell"),
      remote: repeats("remote__count"),
      other: repeats("other__count"),
      "cut short": [`${"No. ".repeat(46)}${SECRETS.header}`],
      dies: repeats("box__die"),
      refused: refuses(""),
      "refused at length": refuses("No. ".repeat(147)),
    },
    tasks: [
      contains("local", "unshin"),
      contains("remote", "51c0"),
      ...["other", "dies", "cut short", "refused", "refused at length"].map((one) => task(one)),
    ],
  });

  const outputs = {};
  const keep = async (...args) => {
    const { stdout, stderr, json } = await bench.command(args);
    outputs[args.join(" ")] = stdout + stderr;
    return json;
  };
  const verdicts = (json) => json().trials.map(({ status }) => status);

  // While it serves, the store stays open and its write-ahead log is not folded in.
  const serving = bench.command(["serve", "--port", "0"]);
  onTestFinished(() => void serving.child.kill());
  const [origin, token] = (await once(serving.child.stdout, "data"))[0].trim().split("/#token=");
  const api = async (path, body) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${origin}/api${path}`, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    expect(response.ok, path).toBe(true);
    return (outputs[`API ${path}`] = await response.text());
  };

  const live = verdicts(await keep("run", "spec.yaml", "--verbose", "--json", "--record", "recording.jsonl"));
  expect(live.toSorted()).toEqual([
    ...Array(12).fill("errored"),
    ...Array(8).fill("failed"),
    ...Array(8).fill("passed"),
  ]);
  await Promise.all([
    ...["md", "html", "json", "junit", "csv"].map((format) => keep("report", "last", "--format", format)),
    keep("show", "last", "--full"),
    ...[1, 2, 4].map((line) => keep("show", "last", `tasks.jsonl#${line}`, "--full")),
    ...["", "/summary", "/provenance", "/events", "/trace", "/report?format=html"].map((path) =>
      api(`/runs/last${path}`),
    ),
    api("/check", { spec: "spec.yaml" }),
  ]);
  for (const { id } of JSON.parse(await api("/runs/last/trials")).items) await api(`/runs/last/trials/${id}`);
  expect(verdicts(await keep("rescore", "last", "--json"))).toEqual(live);
  expect(verdicts(await keep("run", "spec.yaml", "--replay", "recording.jsonl", "--json"))).toEqual(live);
  await Promise.all(
    ["local", "remote", "refused"].map((question) =>
      keep("ask", "spec.yaml", question, "--agent", "chat", "--verbose"),
    ),
  );
  isRefusing = true;
  await Promise.all([keep("check", "spec.yaml", "--connect"), keep("run", "spec.yaml")]);

  const files = [
    "recording.jsonl",
    ...readdirSync(join(bench.cwd, ".alidade"))
      .filter((name) => /\.db(-wal)?$/.test(name))
      .map((name) => `.alidade/${name}`),
  ];
  expect(files).toContain(".alidade/alidade.db-wal");
  for (const name of files) outputs[name] = readFileSync(join(bench.cwd, name), "latin1");
  expect((outputs.spans = spans.join())).toContain("execute_tool");
  for (const name of ["recording.jsonl", "show last tasks.jsonl#1 --full", "check spec.yaml --connect"])
    expect(outputs[name]).toContain("[secret:");

  const planted = { ...SECRETS, key: bench.fakes.chat.key, basic: btoa(`me:${SECRETS.password}`) };
  const leaks = Object.entries(outputs).flatMap(([where, output]) =>
    Object.keys(planted)
      .filter((name) => output.includes(planted[name].slice(0, 8)))
      .map((name) => `${name} in ${where}`),
  );
  expect(leaks).toEqual([]);
});
