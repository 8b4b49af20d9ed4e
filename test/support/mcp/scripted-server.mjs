// A stdio MCP server with no SDK, so that it can break the rules. Each argument turns on one quirk.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const quirks = Object.fromEntries(process.argv.slice(2).map((quirk) => [...quirk.split(/=(.*)/s, 2), true]));
const log = (event) => quirks.log && appendFileSync(quirks.log, `${JSON.stringify({ pid: process.pid, ...event })}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const never = new Promise(() => {});

log({ method: "start" });
if (quirks["exit-at-start"]) {
  writeSync(2, "missing key\n");
  process.exit(1);
}
if (quirks.stubborn) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
if (quirks.chatty) process.stdout.write('ready\n{"level":"info"}\n');

let count = 0;
let running = 0;
let scrolled = 0;
const hung = [];
const usual = {
  count: () => text(++count),
  pid: () => text(process.pid),
  launch: () => text(JSON.stringify({ env: process.env, cwd: process.cwd(), quirks })),
  reply: ({ result }) => result,
  raise: ({ error }) => Promise.reject(error),
  big: ({ bytes }) => text("é".repeat(bytes / 2)),
  hang: (_args, { progressToken }) => new Promise((resolve) => hung.push({ progressToken, resolve })),
  crash() {
    writeSync(2, "out of memory\n");
    process.exit(3);
  },
  async overlap() {
    const seen = ++running;
    await sleep(20);
    running--;
    return text(seen);
  },
  nudge() {
    send({ method: "notifications/progress", params: { progressToken: hung[0].progressToken, progress: ++count } });
    return text("nudged");
  },
  release() {
    hung.shift().resolve(text("done"));
    return text("released");
  },
  grow() {
    tools.grown = () => text("new");
    send({ method: "notifications/tools/list_changed" });
    return text("grew");
  },
  tick(_args, { progressToken }) {
    setInterval(() => send({ method: "notifications/progress", params: { progressToken, progress: ++count } }), 20);
    return never;
  },
  orphan: () => text(spawn("sleep", ["600"]).pid),
};
// `schemas=FILE` offers only the tools of a JSON file, which maps their names to input schemas.
const schemas = quirks.schemas ? JSON.parse(readFileSync(quirks.schemas, "utf8")) : {};
const tools = quirks.schemas ? {} : usual;
for (const name in schemas) tools[name] = usual[name] ?? (() => text(`${quirks.label}:${name}`));
for (const name of quirks.tools?.split(",") ?? []) tools[name] = () => text(`${quirks.label}:${name}`);

const methods = {
  initialize: ({ protocolVersion }) =>
    quirks.silent
      ? never
      : {
          protocolVersion: quirks.revision ?? protocolVersion,
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: "scripted", version: "1.0.0" },
        },
  async "tools/list"({ cursor = "0" } = {}) {
    if (quirks["exit-at-list"]) process.exit(0);
    if (quirks.noisy) await new Promise((resolve) => process.stderr.write("log line\n".repeat(1_200_000), resolve));
    const list = Object.keys(tools).map((name) => ({
      name,
      ...(!quirks.sloppy && { inputSchema: schemas[name] ?? { type: "object" } }),
      ...(name === "reply" && { outputSchema: { type: "object", required: ["total"] } }),
      annotations: { readOnlyHint: quirks["read-only"] === true || name === "pid" },
    }));
    const at = Number(cursor);
    if ("scroll" in quirks)
      return { tools: [list[scrolled++]], nextCursor: scrolled < list.length ? quirks.scroll : undefined };
    if (quirks["empty-cursor"]) return { tools: list, nextCursor: "" };
    if (quirks.paged) return { tools: [list[at]], nextCursor: at + 1 < list.length ? String(at + 1) : undefined };
    return { tools: list, nextCursor: quirks.looping ? "0" : undefined };
  },
  "tools/call": ({ name, arguments: args, _meta }) =>
    tools[name]?.(args, _meta) ?? Promise.reject({ code: -32602, message: `Unknown tool: ${name}` }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  log({ method, tool: params?.name, line });
  if (id === undefined) return;
  if (quirks.chatty) process.stdout.write("working\n50%\r");
  try {
    send({ id, result: await (methods[method]?.(params) ?? Promise.reject({ code: -32601, message: "No method" })) });
  } catch (error) {
    send({ id, error });
  }
});
