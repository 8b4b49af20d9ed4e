// `npm start`. It replays a real model's replies against live tools, unless it is given a model to ask.
import { spawnSync } from "node:child_process";

const flags = process.argv.slice(2);
const asksModel = flags.some((flag) => /^--(model|resume|replay)(=|$)/.test(flag));
const replay = asksModel ? [] : ["--replay", "examples/quickstart/recording.jsonl", "--live", "tools"];
const command = ["packages/cli/bin/alidade.js", "run", "examples/quickstart/benchmark.yaml", ...replay, ...flags];

// Ctrl-C reaches the command too, which ends once it has cleaned up.
process.on("SIGINT", () => undefined);
process.exitCode = spawnSync(process.execPath, command, { stdio: "inherit" }).status ?? 1;
