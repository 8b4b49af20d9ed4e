import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { listen } from "./loopback.js";

export const FAKE_KEY = "fake-key-0123456789abcdef";

class Refusal extends Error {}

/** Answers 400 unless the condition holds, as the real service would. */
export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export function demandKnownKeys(value, known, where) {
  for (const key of Object.keys(value)) demand(known.split(" ").includes(key), `Unknown parameter: '${where}${key}'.`);
}

/** Visits every schema position, never a property that is merely named like a keyword. */
export function eachSchema(schema, visit) {
  if (typeof schema !== "object" || schema === null) return;
  visit(schema);
  const maps = ["properties", "$defs", "definitions"].flatMap((key) => Object.values(schema[key] ?? {}));
  const others = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"].flatMap((k) => schema[k]);
  for (const inner of [...maps, ...others]) eachSchema(inner, visit);
}

export function demandToolSchema(name, schema) {
  demand(/^[\w-]{1,64}$/.test(name), `Invalid tool name '${name}'.`);
  demand(schema?.type === "object" && schema.properties, `Invalid schema for '${name}': object missing properties.`);
  demand(!(schema.oneOf ?? schema.anyOf ?? schema.allOf), `Invalid schema for '${name}': union at the top level.`);
  eachSchema(schema, ({ type, items, $ref }) => {
    demand(![type].flat().includes("array") || items, `Invalid schema for '${name}': array schema missing items.`);
    demand(!Array.isArray(items), `Invalid schema for '${name}': items must be a schema.`);
    const target = $ref?.split("/").reduce((at, key) => (key === "#" ? schema : at?.[key]), undefined);
    demand(!$ref || target, `Invalid schema for '${name}': reference to undefined schema ${$ref}.`);
  });
}

/** Splits text into the pieces of a stream. */
export const pieces = (text = "") => text.match(/.{1,7}/gsu) ?? [];

/**
 * A loopback model server. `script` is a list of turns, chosen by how many replies the conversation holds (the last
 * repeats), or a function of `{ question, system, turn, results, tools, body, headers, path, index }`.
 *
 * A turn is text, or `{ text, calls: [{ name, arguments, id }], reasoning, finish, usage, delayMs, cut }`, where `usage`
 * has Alidade's buckets and `cut` ends a stream early. `{ status, headers, error: "message" }` fails, and `body` is sent
 * as it stands. `formats` translate: `{ matches, keyOf, read, reply, events, error }`.
 */
export async function startFakeProvider(formats, script, { key = FAKE_KEY } = {}) {
  const requests = [];
  const refusals = [];
  let nextId = 0;

  async function answer(request, response) {
    const { url: path, headers } = request;
    const send = (status, body, more) =>
      response
        .writeHead(status, { "content-type": "application/json", ...more })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    const format = formats.find(({ matches }) => matches.test(path));
    if (!format) return send(404, "Not Found", { "content-type": "text/plain" });
    try {
      const source = await readText(request);
      const body = JSON.parse(source);
      const seen = { path, headers, body, index: requests.length };
      requests.push(seen);
      if (key && format.keyOf(headers) !== key) return send(401, format.error(401, "Incorrect API key provided."));
      demand(headers["content-type"] === "application/json", "The body must be application/json.");
      demand(!/(?<!\\)\\ud[89a-f]/.test(source), "The request body is not valid JSON: lone surrogate.");
      Object.assign(seen, format.read(body, seen));

      const scripted = typeof script === "function" ? await script(seen) : (script[seen.turn] ?? script.at(-1));
      const turn = typeof scripted === "string" ? { text: scripted } : { ...scripted };
      if (turn.delayMs) await sleep(turn.delayMs, undefined, { ref: false });
      if (turn.status || turn.body !== undefined) {
        const status = turn.status ?? 200;
        return send(status, turn.body ?? format.error(status, turn.error ?? "Scripted failure."), turn.headers);
      }
      turn.calls = (turn.calls ?? []).map((call) => ({ id: `call_${nextId++}`, arguments: {}, ...call }));
      turn.usage = { input: 10, cachedInput: 0, output: 5, reasoning: 0, ...turn.usage };
      const reply = format.reply(turn, seen);
      if (!seen.stream) return send(200, reply, turn.headers);

      const events = format.events(reply, seen);
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of turn.cut ? events.slice(0, Math.ceil(events.length / 2)) : events) {
        const data = typeof event === "string" ? event : JSON.stringify(event);
        response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
      }
      response.end();
    } catch (error) {
      refusals.push(error.message);
      const status = error instanceof Refusal ? 400 : 500;
      send(status, format.error(status, error.message));
    }
  }

  const { server, url, close } = await listen(answer);
  server.unref();
  return {
    origin: url,
    key,
    requests,
    /** Why each refused request was refused. */
    refusals,
    close,
  };
}
