// One of several processes that write the same trials to the same new store.
import { setTimeout as sleep } from "node:timers/promises";

import { openStore } from "../../src/store/open-store.js";
import { modelCall, runStart, trial, trialEnd } from "./journal.js";

const [location, startAt] = process.argv.slice(2);
const store = await openStore(location);
await sleep(Math.max(0, Number(startAt) - Date.now()));
await store.append("shared", [runStart()]);
for (let position = 0; position < 40; position++) {
  await store.append("shared", [modelCall(trial(position).id), trialEnd(trial(position))]);
}
await store.close();
