import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";

import { expect, onTestFinished } from "vitest";

import { ALIDADE, project } from "#test/command.js";
import { task } from "#test/spec.js";
import { eventually } from "#test/waiting.js";

export const documents = (...parts) => parts.map((part) => JSON.stringify(part)).join("\n---\n");

/** A spec whose scripted model follows `rules`, over every task in tasks/. */
export function spec(rules, { agent = {}, llm = {}, benchmark = {}, more = [] } = {}) {
  return documents(
    { kind: "llm", spec: { name: "model", type: "scripted", config: { rules }, ...llm } },
    { kind: "agent", spec: { name: "solver", type: "function-call", config: { llm: "model", ...agent } } },
    { kind: "benchmark", spec: { agent: "solver", tasks: ["tasks/*.json"], ...benchmark } },
    ...more,
  );
}

export const says = (text, match) => ({ match, turns: [{ text }] });

export const numberedTasks = (count, taskOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`tasks/t${index + 1}.json`, taskOf(index + 1)]));

/** One task that passes and one that fails. */
export function halfRightProject(files = {}) {
  return project({
    "spec.yaml": spec([says("Paris")]),
    "tasks/france.json": task("The capital of France?", "Paris", { category: "europe" }),
    "tasks/peru.json": task("The capital of Peru?", "Lima", { category: "america" }),
    ...files,
  });
}

/** Runs the command on a pseudo-terminal, through util-linux's `script`. */
export function onTerminal(args, { cwd, env }) {
  const command = [process.execPath, ALIDADE, ...args].map((word) => `'${word}'`).join(" ");
  const { PATH, HOME } = process.env;
  const child = spawn("script", ["-qefc", `stty cols 100 rows 40; exec ${command}`, "/dev/null"], {
    cwd,
    env: { PATH, HOME, TERM: "xterm-256color", ...env },
  });
  onTestFinished(() => child.kill());
  let bytes = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (bytes += text));
  const text = () => stripVTControlCharacters(bytes).replaceAll("\r", "");
  return {
    bytes: () => bytes,
    text,
    type: (keys) => child.stdin.write(keys),
    shows: (expected) => eventually(() => expect(text()).toMatch(expected)),
    status: new Promise((resolve) => child.on("close", resolve)),
  };
}
