import { once } from "node:events";

import { alidade, project } from "#test/command.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { startRedis } from "#test/services.js";
import { jsonLines, specText } from "#test/spec.js";
import { onTestFinished } from "vitest";

export const echoTask = (index, more) => ({
  question: `Say word-${index}.`,
  evaluators: [{ func: "raw", op: "=", value: `word-${index}` }],
  ...more,
});

/** Has the word echoed by a tool, then answers with the result. */
export const echoing = ({ question, turn, results }) =>
  turn === 0
    ? { calls: [{ name: "echo__echo_tool", arguments: { text: /word-\d+/.exec(question)[0] } }] }
    : results.at(-1);

/** A project, a model server and a real Redis. Only the workers get the model's key. */
export async function startFleet({
  tasks,
  script = echoing,
  llm,
  price,
  servers = ["echo"],
  documents = [],
  files,
  store,
}) {
  const [redis, model] = await Promise.all([startRedis(), fakeOpenAi(script)]);
  const spec = [
    { kind: "llm", spec: { name: "model", type: "openai", config: { model_name: "gpt-4.1", ...llm }, price } },
    {
      kind: "agent",
      spec: {
        name: "agent",
        type: "function-call",
        config: { llm: "model", servers: servers.map((name) => ({ name })) },
      },
    },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks.jsonl"] } },
    ...documents,
  ];
  const contents = {
    "bench.yaml": specText(spec),
    "tasks.jsonl": jsonLines(tasks),
    ...files,
  };
  const cwd = project(contents);
  const shared = ["--queue", redis.url, "--store", store ?? `${cwd}/store.db`];
  const children = [];
  const start = (args, options) => {
    const command = alidade([...args, ...shared], { cwd, ...options });
    children.push(command);
    return command;
  };
  onTestFinished(async () => {
    for (const { child } of children) child.kill("SIGKILL");
    await Promise.all([...children, model.close(), redis.stop()]);
  });

  async function worker(flags = [], options = {}) {
    const env = { OPENAI_API_KEY: model.key, OPENAI_BASE_URL: `${model.origin}/v1`, ...options.env };
    const command = start(["worker", ...flags], { ...options, env });
    await once(command.child.stderr, "data");
    return { child: command.child, ended: command };
  }
  return {
    cwd,
    contents,
    redis,
    model,
    worker,
    store: shared[3],
    run: (...flags) => start(["run", "--json", ...flags]),
  };
}
