import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
  };
}

export function readStored(key: string): string | null {
  return localStorage.getItem(`alidade.${key}`);
}

export function store(key: string, value: string | null): void {
  if (value === null) localStorage.removeItem(`alidade.${key}`);
  else localStorage.setItem(`alidade.${key}`, value);
  for (const listener of listeners) listener();
}

/** A value that outlives the page, and is the same in every tab. */
export function useStored(key: string): string | null {
  return useSyncExternalStore(subscribe, () => readStored(key));
}
