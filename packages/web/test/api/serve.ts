import { builtins } from "@alidade/plugins";
import { startServer } from "@alidade/web";
import { routes } from "@alidade/web/contract";
import { expect, onTestFinished } from "vitest";

import { project } from "#test/command.js";
import { FAKE_KEY } from "#test/fake-provider.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { specText, task } from "#test/spec.js";
import { collect } from "#test/waiting.js";

/** Yields each event's data, with its SSE id as `id`. */
async function* eventsOf(response) {
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const data = /^data: (.*)$/m.exec(block)?.[1];
      if (data) yield { ...JSON.parse(data), id: /^id: (.*)$/m.exec(block)?.[1] };
    }
  }
}

/**
 * A method for each route, which takes its parameters, query and body as one object and checks the reply against the
 * contract. A refusal throws `{ status, code, message, diagnostics }`.
 */
export function clientOf(url, token) {
  async function call(route, { headers, signal, ...given } = {}) {
    const take = (key) => [given[key], delete given[key]][0];
    const target = new URL(`/api${route.path.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(take(key)))}`, url);
    for (const key of Object.keys(route.query?.shape ?? {})) if (key in given) target.searchParams.set(key, take(key));
    const response = await fetch(target, {
      method: route.method.toUpperCase(),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
      body: route.body && JSON.stringify(given),
      signal,
    });
    if (!response.ok) {
      const { error, diagnostics } = await response.json();
      throw Object.assign(new Error(error.message), { status: response.status, code: error.code, diagnostics });
    }
    if (route.events) return eventsOf(response);
    if (!route.reply) return response;
    const reply = await response.json();
    expect(route.reply.parse(reply)).toEqual(reply);
    expect(response.status).toBe(route.status ?? 200);
    return reply;
  }
  const client = Object.fromEntries(
    Object.entries(routes).map(([name, route]) => [name, (given) => call(route, given)]),
  );
  client.token = token;
  client.ended = async ({ id }) => {
    await collect(await client.followRun({ run: id, types: "run.end" }));
    return client.getRun({ run: id });
  };
  return client;
}

/** A server in a new folder that holds `files`. The test fails if the server meets a fault of its own. */
export async function serve({ files, cwd = project(files), ...options } = {}) {
  const faults = [];
  const env = { PATH: process.env.PATH, ...options.env };
  const server = await startServer({
    plugins: [builtins],
    port: 0,
    cwd,
    onError: (error) => faults.push(error),
    ...options,
    env,
  });
  onTestFinished(async () => {
    await server.close();
    expect(faults).toEqual([]);
  });
  const admin = clientOf(server.url, server.token);
  async function signUp(name, role) {
    await admin.createUser({ name, role });
    return clientOf(server.url, (await admin.createToken({ user: name })).secret);
  }
  return { ...server, cwd, admin, signUp, faults };
}

/** By default its model answers "yes" to everything. */
export function specOf({
  llm,
  agent,
  tasks = [task("Is it?", "yes")],
  benchmark,
  more = [],
  turns = [{ text: "yes" }],
  rules = [{ turns }],
} = {}) {
  return specText([
    { kind: "llm", spec: { name: "model", type: "scripted", config: { rules }, ...llm } },
    { kind: "agent", spec: { name: "solver", type: "function-call", config: { llm: "model", ...agent } } },
    { kind: "benchmark", spec: { name: "bench", agent: "solver", tasks, ...benchmark } },
    ...more,
  ]);
}

export const sourceOf = (text, more) => ({ spec: "bench.yaml", files: { "bench.yaml": text }, ...more });

export const refused = (promise, status, code) =>
  expect(promise).rejects.toMatchObject({ status, ...(code && { code }) });

/** A model that answers "Slow?" only once `open` has been called. */
export async function gatedModel() {
  let isOpen = false;
  const fake = await fakeOpenAi(({ body }) => ({
    text: "yes",
    delayMs: JSON.stringify(body.messages.at(-1)).includes("Slow?") && !isOpen ? 600_000 : 0,
  }));
  const llm = { type: "openai", config: { model_name: "gpt-5" } };
  return {
    fake,
    env: { OPENAI_BASE_URL: `${fake.origin}/v1`, OPENAI_API_KEY: FAKE_KEY },
    spec: specOf({ llm, tasks: [task("Quick?", "yes"), task("Slow?", "yes")] }),
    open: () => (isOpen = true),
  };
}
