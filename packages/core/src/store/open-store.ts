import type { Store } from "./store.js";

/**
 * Opens the store at a path, `:memory:` or a `postgres://` URL, and refuses one that this version cannot read.
 * A store that does not exist reads as empty, and is created by the first write.
 */
export async function openStore(location: string): Promise<Store> {
  const { SqlStore } = await import("./sql-store.js");
  return SqlStore.open(location);
}
