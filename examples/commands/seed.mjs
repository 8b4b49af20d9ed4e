// Gives the agent its lengths, and keeps their sum in a ledger outside the trial's folder.
import { randomInt, randomUUID } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";

const legs = Array.from({ length: 4 }, () => randomInt(100, 1000));
const ledger = join(tmpdir(), `ledger-${randomUUID()}.txt`);

writeFileSync(join(env.ALIDADE_TRIAL_DIR, "legs.txt"), legs.join("\n"));
writeFileSync(ledger, String(legs.reduce((sum, leg) => sum + leg)));
appendFileSync(env.ALIDADE_VARIABLES, `LEDGER=${ledger}\n`);
