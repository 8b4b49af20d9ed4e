import { DEFAULT_STORE, openStore, type Store } from "@alidade/core";

import type { StoreFlag } from "./options.js";

/** Lends `body` the store alone, for a command that needs no plugin, and closes it afterwards. */
export async function withStore<T>({ store: location }: StoreFlag, body: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(location ?? DEFAULT_STORE);
  try {
    return await body(store);
  } finally {
    await store.close();
  }
}
