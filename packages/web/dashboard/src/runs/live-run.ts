import type { TrialIdentity } from "@alidade/core";
import { focusManager, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import type { Run } from "@alidade/web/contract";

import { stream } from "../api/client.js";
import { queryOf, useApi } from "../api/queries.js";

const REFRESH_MS = 1000;
/** How many events to look back for trials that are already under way. */
const LOOK_BACK = 5000;

const onFocusChange = focusManager.subscribe.bind(focusManager);

export interface LiveRun {
  query: UseQueryResult<Run>;
  /** The trials that have begun and not ended. */
  active: TrialIdentity[];
  isCutOff: boolean;
}

/** Reads a run and, while it runs, keeps it and everything else that was read of it up to date. */
export function useLiveRun(run: string): LiveRun {
  const queries = useQueryClient();
  const query = useApi("GET /runs/{run}", { run });
  const [active, setActive] = useState<TrialIdentity[]>([]);
  const [isCutOff, setCutOff] = useState(false);
  // A browser opens six connections to a server, so tabs out of view must not hold one each.
  const isInView = useSyncExternalStore(onFocusChange, () => focusManager.isFocused());
  const isRunning = query.data?.status === "running";
  const firstCursor = useEffectEvent(() => Math.max(0, (query.data?.cursor ?? 0) - LOOK_BACK));

  useEffect(() => {
    if (!isRunning || !isInView) return;
    const stop = new AbortController();
    const underWay = new Map<string, TrialIdentity>();
    let after = firstCursor();
    let isConnected = false;
    let hasChanged = false;
    const refresh = (cancelRefetch: boolean): void =>
      void queries.invalidateQueries(
        { queryKey: [{ run }], predicate: ({ queryKey }) => queryKey[1] !== "GET /runs/{run}" },
        { cancelRefetch },
      );
    const connect = (): void => {
      isConnected = true;
      const request = { run, query: { after, types: "run.start,trial.start,trial.end" }, signal: stop.signal };
      stream("GET /runs/{run}/events", request, (event) => {
        hasChanged = true;
        if (event.type === "progress") {
          setCutOff(false);
          queries.setQueryData(queryOf("GET /runs/{run}", { run }).queryKey, event.run);
          return;
        }
        after = event.cursor;
        if (event.type === "run.start") underWay.clear();
        if (event.type === "trial.start") underWay.set(event.trial, event.identity);
        if (event.type === "trial.end") underWay.delete(event.trial);
      })
        .catch(() => setCutOff(!stop.signal.aborted))
        .finally(() => (isConnected = false));
    };
    connect();
    const timer = setInterval(() => {
      if (!isConnected) connect();
      if (!hasChanged) return;
      hasChanged = false;
      setActive([...underWay.values()]);
      refresh(false);
    }, REFRESH_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
      refresh(true);
    };
  }, [queries, run, isRunning, isInView]);

  return { query, active: isRunning ? active : [], isCutOff: isRunning && isCutOff };
}
