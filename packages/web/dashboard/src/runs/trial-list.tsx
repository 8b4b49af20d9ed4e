import type { Page, TrialResult } from "@alidade/core";
import { clip, formatCount, formatDuration, reasonOf, totalTokens } from "@alidade/core/reports";
import { useQueries } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useRef } from "react";
import { Link } from "wouter";

import type { Request } from "../api/client.js";
import { queryOf } from "../api/queries.js";
import { withQuery } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { useSettled } from "../ui/settled.js";
import { Failure } from "../ui/states.js";
import type { Filter } from "./trial-filter.js";

const ROW_HEIGHT = 34;
const ROWS_PER_PAGE = 200;
const LONGEST_PREVIEW = 200;
/** Dragging the scroll bar passes many pages. Only those where it rests are fetched. */
const RESTING_MS = 60;

/** Where each list was left, for the way back from a trial. */
const scrollOffsets = new Map<string, number>();

export function pageRequest(run: string, filter: Filter, page: number): Request<"GET /runs/{run}/trials"> {
  return { run, query: { ...filter, offset: page * ROWS_PER_PAGE, limit: ROWS_PER_PAGE } };
}

const Row = memo(function Row({
  trial,
  label,
  href,
  top,
}: {
  trial: TrialResult;
  label: string;
  href: string;
  top: number;
}): ReactNode {
  return (
    <Link className="trial-row" href={href} style={{ top }} data-row>
      <span>
        <Badge state={trial.status} />
      </span>
      <span className="clipped" title={`${trial.task} ${label}`}>
        {trial.task} <span className="muted">{label}</span>
      </span>
      <span className="clipped muted wide-only">{trial.category}</span>
      <span className="clipped muted wide-only">{clip(reasonOf(trial) || (trial.answer ?? ""), LONGEST_PREVIEW)}</span>
      <span className="number wide-only">{trial.turns}</span>
      <span className="number wide-only">{formatCount(totalTokens(trial.usage))}</span>
      <span className="number">{formatDuration(trial.ms)}</span>
    </Link>
  );
});

interface TrialListProps {
  run: string;
  filter: Filter;
  first: Page<TrialResult>;
  /** What tells the trials of one task apart. */
  shown: Record<"agent" | "benchmark" | "attempt", boolean>;
}

/** Draws the rows in view, and fetches only the pages around them. */
export function TrialList({ run, filter, first, shown }: TrialListProps): ReactNode {
  const list = withQuery(run, filter);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: first.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    initialOffset: scrollOffsets.get(list) ?? 0,
  });
  const rows = virtualizer.getVirtualItems();
  const middle = useSettled(Math.floor((rows[0]?.index ?? 0) / ROWS_PER_PAGE), RESTING_MS);
  const numbers = [middle, middle + 1, middle - 1].filter((page) => page > 0 && page * ROWS_PER_PAGE < first.total);
  const pages = useQueries({
    queries: numbers.map((page) => queryOf("GET /runs/{run}/trials", pageRequest(run, filter, page))),
  });
  const trialAt = (index: number): TrialResult | undefined => {
    const page = Math.floor(index / ROWS_PER_PAGE);
    return (page === 0 ? first : pages[numbers.indexOf(page)]?.data)?.items[index % ROWS_PER_PAGE];
  };
  const labelOf = ({ benchmark, agent, attempt }: TrialResult): string =>
    [shown.benchmark && benchmark, shown.agent && agent, shown.attempt && `attempt ${attempt}`]
      .filter(Boolean)
      .join(" · ");
  return (
    <>
      <Failure error={pages.find(({ error }) => error)?.error} />
      <div className="trial-row heading" aria-hidden>
        <span>Status</span>
        <span>Task</span>
        <span className="wide-only">Category</span>
        <span className="wide-only">Answer, or why not passed</span>
        <span className="number wide-only">Turns</span>
        <span className="number wide-only">Tokens</span>
        <span className="number">Time</span>
      </div>
      <div
        ref={scroller}
        className="trial-list scroll"
        role="region"
        aria-label="Trials"
        onScroll={({ currentTarget }) => scrollOffsets.set(list, currentTarget.scrollTop)}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ index, start }) => {
            const trial = trialAt(index);
            if (!trial)
              return (
                <div key={index} className="trial-row muted" style={{ top: start }}>
                  {formatCount(index + 1)}
                </div>
              );
            const href = withQuery(`/runs/${run}/trials/${trial.id}`, { ...filter, at: index });
            return <Row key={index} trial={trial} label={labelOf(trial)} href={href} top={start} />;
          })}
        </div>
      </div>
    </>
  );
}
