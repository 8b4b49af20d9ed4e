import { appendFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";

import { groupBy } from "../collections.js";
import type { JournalEvent, RunEvent } from "../journal/events.js";
import { openStore } from "./open-store.js";
import type { Store } from "./store.js";

/** What a collector keeps: every event but the pieces of a streamed reply. */
export type CollectedEvent = JournalEvent & { runId: string };

/** Give `onEvent` to a run, and call `close` after it. */
export interface Collector {
  readonly onEvent: (event: RunEvent) => void;
  /** Waits for what is still being written, and throws if anything could not be. */
  close(): Promise<void>;
}

export function memoryCollector(): Collector & { readonly events: CollectedEvent[] } {
  const events: CollectedEvent[] = [];
  return {
    events,
    onEvent(event) {
      if (event.type !== "text") events.push(event);
    },
    close: () => Promise.resolve(),
  };
}

/** Events that arrive during one write share the next. After a failure nothing more is written, so there is no gap. */
function groupingCollector(write: (events: CollectedEvent[]) => Promise<void>): Collector {
  const waiting: CollectedEvent[] = [];
  let written = Promise.resolve();
  let hasFailed = false;
  return {
    onEvent(event) {
      if (event.type === "text" || hasFailed || waiting.push(event) > 1) return;
      written = written.then(() => write(waiting.splice(0)));
      written.catch(() => (hasFailed = true));
    },
    close: () => written,
  };
}

/** Appends to a JSON Lines file, one event a line. */
export function fileCollector(path: string): Collector {
  let folderMade: Promise<unknown> | undefined;
  return groupingCollector(async (events) => {
    await (folderMade ??= mkdir(dirname(path), { recursive: true }));
    await appendFile(path, events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  });
}

/** Copies runs into a second store, in SQLite or Postgres, which every command can then read with `--store`. */
export function storeCollector(location: string): Collector {
  let store: Store | undefined;
  const collector = groupingCollector(async (events) => {
    store ??= await openStore(location);
    for (const [runId, group] of groupBy(events, (event) => event.runId)) {
      await store.append(
        runId,
        group.map(({ runId: _runId, ...event }) => event),
      );
    }
  });
  return { onEvent: collector.onEvent, close: () => collector.close().finally(() => store?.close()) };
}
