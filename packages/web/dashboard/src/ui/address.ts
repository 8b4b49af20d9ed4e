import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

/** A page keeps its state in its address, so that every view can be linked to. Changing it adds no history. */
export function useAddress(): [Record<string, string | undefined>, (changes: Query) => void] {
  const search = useSearch();
  return [useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]), changeAddress];
}

function changeAddress(changes: Query): void {
  const current = Object.fromEntries(new URLSearchParams(location.search));
  navigate(withQuery(location.pathname, { ...current, ...changes }), { replace: true });
}
