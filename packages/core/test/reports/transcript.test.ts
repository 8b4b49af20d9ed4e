import { build } from "esbuild";
import { expect, test } from "vitest";

import { transcriptOf } from "@alidade/core/reports";
import { repositoryPath } from "#test/command.js";

import { modelCall, trial } from "../store/journal.js";
import { trialEvents } from "./sample.js";

const events = trialEvents(trial(0));
const said = (transcript) => transcript.entries.map(({ kind, name, text }) => [kind, name, text]);

test("the last try reads as a conversation and a timeline", () => {
  const transcript = transcriptOf([...trialEvents(trial(0, "errored"), "old"), ...events]);
  expect(transcript).toMatchObject({ question: "What is 1 + 1?", tries: 2, result: { status: "passed" } });
  expect(said(transcript)).toEqual([
    ["system", "", "Use the tools."],
    ["user", "", "What is 1 + 1?"],
    ["assistant", "gpt-5", ""],
    ["tool", "calc.add", "2"],
    ["assistant", "gpt-5", "answer 0"],
  ]);
  expect(transcript.timeline.map(({ name, depth, start, ms }) => [name, depth, start, ms])).toEqual([
    ["solver", 0, 10, 1390],
    ["gpt-5", 1, 10, 400],
    ["calc.add", 1, 410, 190],
    ["gpt-5", 1, 600, 800],
  ]);
});

test("a try that was cut off shows the call that has no result", () => {
  const transcript = transcriptOf(events.slice(0, 4));
  expect(said(transcript).at(-1)).toEqual(["notice", "no-result", 'calc.add was called with {"a":1,"b":"2"}.']);
  expect(transcript).toMatchObject({ result: undefined, timeline: [{ ms: 400 }, { ms: 400 }] });
  expect(transcriptOf([])).toMatchObject({ tries: 0, entries: [], timeline: [] });
});

test("history that is sent afresh is shown once", () => {
  const messages = [
    { role: "user", text: "What is 1 + 1?" },
    { role: "assistant", text: "2", toolCalls: [] },
    { role: "user", text: "Sure?" },
  ];
  const error = { code: "unavailable", message: "HTTP 500" };
  const calls = [modelCall("t"), modelCall("t", { request: { messages }, reply: undefined, error })];
  expect(transcriptOf([events[0], ...calls]).entries.map(({ text, isError }) => [text, isError])).toEqual([
    ["What is 1 + 1?", false],
    ["2", false],
    ["Sure?", false],
    ["HTTP 500", true],
  ]);
});

test("the reports entry point bundles for a browser", async () => {
  const entryPoints = [repositoryPath("packages/core/src/reports/index.ts")];
  const { metafile } = await build({ entryPoints, bundle: true, platform: "browser", write: false, metafile: true });
  const [{ inputs: bundled }] = Object.values(metafile.outputs);
  expect(Object.keys(bundled).filter((path) => path.includes("node_modules"))).toEqual([]);
});
