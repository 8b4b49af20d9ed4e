import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { env, stdin, stdout } from "node:process";
import { text } from "node:stream/consumers";

const answer = (await text(stdin)).trim();
const sum = readFileSync(env.LEDGER, "utf8");
const file = join(env.ALIDADE_TRIAL_DIR, "total.txt");
// A missing file is the agent's fault, so it must not crash the script.
const written = existsSync(file) ? readFileSync(file, "utf8").trim() : "nothing";

const passed = written === sum && answer === sum;
stdout.write(JSON.stringify({ passed, reason: `The sum is ${sum}. The agent wrote ${written} and said ${answer}.` }));
