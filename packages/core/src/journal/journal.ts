import type { Store } from "../store/store.js";
import type { JournalEvent, RunEvent, TextEvent } from "./events.js";
import type { Redactor } from "./redactor.js";

/** How long an event may wait for others to share its transaction. */
const GROUP_MS = 40;

export interface JournalOptions {
  runId: string;
  /** Without one, events only reach the listeners. */
  store: Pick<Store, "append"> | undefined;
  redactor: Redactor;
  listeners: readonly ((event: RunEvent) => void)[];
  /** Called when the store or a listener fails. */
  onFailure: (error: unknown) => void;
}

/** Redacts a run's events, commits them in groups and shows them to listeners. */
export class Journal {
  #group: JournalEvent[] = [];
  #timer: NodeJS.Timeout | undefined;
  #lastWrite: Promise<void> = Promise.resolve();
  #nextWrite: Promise<void> | undefined;

  constructor(private readonly options: JournalOptions) {}

  /** Never throws: a cleanup must run even when the disk is full. */
  write(event: JournalEvent): void {
    this.show(this.#add(event));
    if (this.options.store) this.#timer ??= setTimeout(() => void this.flush().catch(() => {}), GROUP_MS);
  }

  /** Listeners see the event only once it is stored. Returns it as stored. */
  async commit<Event extends JournalEvent>(event: Event): Promise<Event> {
    const redacted = this.#add(event);
    await this.flush();
    this.show(redacted);
    return redacted;
  }

  /** For an event that is already redacted, and is stored elsewhere or not at all. */
  show(event: JournalEvent | TextEvent): void {
    const { listeners, runId, onFailure } = this.options;
    if (listeners.length === 0) return;
    const shown = { ...event, runId };
    try {
      for (const listener of listeners) listener(shown);
    } catch (error) {
      onFailure(error);
    }
  }

  /** After one failed write every later one fails too, so the stored journal has no gap. */
  flush(): Promise<void> {
    this.#nextWrite ??= this.#lastWrite = this.#lastWrite.then(async () => {
      await new Promise(setImmediate);
      await this.#writeGroup();
    });
    return this.#nextWrite;
  }

  async #writeGroup(): Promise<void> {
    const { store, runId, onFailure } = this.options;
    const group = this.#group;
    this.#group = [];
    clearTimeout(this.#timer);
    this.#timer = this.#nextWrite = undefined;
    try {
      if (group.length > 0) await store?.append(runId, group);
    } catch (error) {
      onFailure(error);
      throw error;
    }
  }

  #add<Event extends JournalEvent>(event: Event): Event {
    const { redactor } = this.options;
    const isReadBack = event.trial !== undefined || event.type === "toolset";
    const redacted = isReadBack ? redactor.restorable(event) : redactor.record(event);
    if (this.options.store) this.#group.push(redacted);
    return redacted;
  }
}
