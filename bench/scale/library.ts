// What a program does through the library that no command does. It runs in the folder of a large run.
import { equal, ok } from "node:assert/strict";

import { createRuntime } from "@alidade/core";
import { builtins } from "@alidade/plugins";

const runtime = createRuntime({ plugins: [builtins] });
const store = await runtime.store();

const JOBS: Record<string, (argument?: string) => Promise<void>> = {
  async stream(repeat) {
    const run = runtime.stream(await runtime.load("bench.yaml"), { repeat: Number(repeat), stream: true });
    let ended = 0;
    for await (const { type } of run) if (type === "trial.end") ended++;
    const { summary } = await run.result;
    equal(ended, summary.trials);
    console.log(JSON.stringify({ summary }));
  },
  async query() {
    const { id, counts } = await store.run("last");
    for (const request of [
      { offset: counts.trials - 50 },
      { status: "passed", agent: "agent" } as const,
      { text: "#999" },
    ]) {
      ok((await store.trialPage(id, request)).items.length > 0);
    }
  },
  async delete() {
    await store.deleteRun((await store.run("last")).id);
  },
};

const [name = "", argument] = process.argv.slice(2);
await JOBS[name]!(argument);
await runtime.close();
