import { onTestFinished } from "vitest";

import { openStore } from "@alidade/core";

/** A store that is closed when the test ends. */
export async function open(location = ":memory:") {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}
