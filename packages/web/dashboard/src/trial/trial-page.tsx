import { counted, formatCost, formatCount, formatDuration, titleOf, totalTokens } from "@alidade/core/reports";
import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";

import { useApi } from "../api/queries.js";
import { useTrialFilter } from "../runs/trial-filter.js";
import { useAddress, withQuery } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { PageHead } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { TrialView } from "./trial-view.js";

const POLL_MS = 700;
/** Trials that end meanwhile shift the list, so the trial is looked for this far on either side of where it was. */
const REACH = 25;

function Neighbours({ run, trial, at }: { run: string; trial: string; at: number }): ReactNode {
  const [, navigate] = useLocation();
  const filter = useTrialFilter();
  const offset = Math.max(0, Math.floor(at / REACH) - 1) * REACH;
  const { data } = useApi("GET /runs/{run}/trials", { run, query: { ...filter, offset, limit: 3 * REACH } });
  const index = data?.items.findIndex(({ id }) => id === trial) ?? -1;
  const button = (step: number, label: string, key: string, icon: ReactNode): ReactNode => {
    const target = index < 0 ? undefined : data?.items[index + step];
    const href = withQuery(`/runs/${run}/trials/${target?.id}`, { ...filter, at: offset + index + step });
    return (
      <button
        className="button"
        aria-label={label}
        title={`${label} (${key})`}
        aria-keyshortcuts={key}
        disabled={!target}
        onClick={() => navigate(href, { replace: true })}
      >
        {icon}
      </button>
    );
  };
  return (
    <>
      <span className="muted number">
        {data && index >= 0 && `${formatCount(offset + index + 1)} of ${formatCount(data.total)}`}
      </span>
      {button(-1, "Previous trial", "k", <ChevronLeft />)}
      {button(1, "Next trial", "j", <ChevronRight />)}
    </>
  );
}

export function TrialPage({ runId, trial }: { runId: string; trial: string }): ReactNode {
  const [{ at }] = useAddress();
  const filter = useTrialFilter();
  const run = useApi(
    "GET /runs/{run}",
    { run: runId },
    { refetchInterval: ({ state }) => state.data?.status === "running" && 4 * POLL_MS },
  ).data;
  const isRunning = run?.status === "running";
  const query = useApi(
    "GET /runs/{run}/trials/{trial}",
    { run: runId, trial },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => isRunning && !state.data?.transcript.result && POLL_MS,
    },
  );
  const { refetch } = query;
  // The trial may have ended between its last poll and the run's end.
  useEffect(() => (isRunning ? () => void refetch() : undefined), [isRunning, refetch]);
  const crumbs = [
    { label: "Runs", href: "/" },
    { label: run ? titleOf(run) : runId, href: `/runs/${runId}` },
    { label: "Trials", href: withQuery(`/runs/${runId}/trials`, filter) },
  ];
  return (
    <Loaded query={query}>
      {({ identity: { id, task, agent, category, attempt }, transcript }) => {
        const { result } = transcript;
        const measures = result
          ? [
              result.stop,
              counted(result.turns, "turn"),
              counted(totalTokens(result.usage), "token"),
              `cost ${formatCost(result.cost)}`,
              formatDuration(result.ms),
            ]
          : [];
        return (
          <div className="stack">
            <PageHead
              title={task}
              crumbs={crumbs}
              badge={run && <Badge state={result?.status ?? (isRunning ? "running" : "interrupted")} />}
              facts={[agent, category, `attempt ${attempt}`, ...measures]}
            >
              {at !== undefined && <Neighbours run={runId} trial={trial} at={Number(at) || 0} />}
            </PageHead>
            <TrialView key={id} transcript={transcript} />
          </div>
        );
      }}
    </Loaded>
  );
}
