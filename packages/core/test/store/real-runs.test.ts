import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, onTestFinished, test } from "vitest";

import { compareRuns, storeCollector, summarizeRun } from "@alidade/core";
import { REPORT_FORMATS, transcriptOf, writeReport } from "@alidade/core/reports";
import { project } from "#test/command.js";
import { startPostgres } from "#test/services.js";
import { numbered, task } from "#test/spec.js";
import { collect } from "#test/waiting.js";

import { relay, setUp, tool } from "../runner/harness.js";
import { open } from "./open.js";

// A real run wrote this file, and its folders were renamed. Never make it again: add one for each later version.
test("a store of version 1 is read", async () => {
  const folder = project({ "copy.db": readFileSync(new URL("fixtures/version-1.db", import.meta.url)) });
  const store = await open(join(folder, "copy.db"));
  const { run, overall, tools } = await summarizeRun(store, "last");
  expect(run).toMatchObject({ status: "finished", counts: { passed: 1, failed: 1, errored: 1 } });
  expect([overall.gradedRate, tools[0].name]).toEqual([0.5, "calculator.calculate"]);

  const [{ id }] = await collect(store.trials(run.id, { category: "maths" }));
  const { entries } = transcriptOf(await collect(store.events(run.id, { trial: id })));
  expect(entries.slice(-2)).toMatchObject([
    { kind: "tool", text: "42" },
    { kind: "assistant", text: "42" },
  ]);
  for (const format of REPORT_FORMATS) {
    expect((await collect(writeReport(store, run.id, format))).join("")).toContain("Lyon");
  }
});

const echoing = (answer, more) => ({
  script: relay("echo"),
  tools: [tool("echo", answer)],
  tasks: numbered(12, (index) => task(`q${index}`, `q${index}`)),
  ...more,
});

test("two real runs on Postgres are compared", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const store = await postgres.createDatabase();
  const broken = setUp(echoing(() => "wrong\0", { store }));
  const mended = setUp(echoing(({ text }) => text, { store, agent: { instruction: "Be right." } }));
  const [a, b] = [await broken.run(), await mended.run()];
  expect(await compareRuns(await mended.runtime.store(), a.runId, b.runId)).toMatchObject({
    verdict: "better",
    delta: 1,
    paired: 12,
    differences: [expect.stringContaining('"Be right."')],
  });
});

test("a collector's copy of a run gives the same summary", async () => {
  const { run, runtime, cwd } = setUp(echoing(({ text }) => text));
  const collector = storeCollector(join(cwd, "copy.db"));
  await run({ onEvent: collector.onEvent });
  await collector.close();
  const copy = await open(join(cwd, "copy.db"));
  expect(await summarizeRun(copy, "last")).toEqual(await summarizeRun(await runtime.store(), "last"));
});
