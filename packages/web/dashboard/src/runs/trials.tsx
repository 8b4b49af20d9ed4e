import { counted, formatCount } from "@alidade/core/reports";
import { keepPreviousData } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { useApi } from "../api/queries.js";
import { STATUSES } from "../charts/bars.js";
import { useAddress } from "../ui/address.js";
import { Picker, Segments } from "../ui/pickers.js";
import { useSettled } from "../ui/settled.js";
import { Empty, Loaded } from "../ui/states.js";
import { useTrialFilter } from "./trial-filter.js";
import { pageRequest, TrialList } from "./trial-list.js";

const TYPING_MS = 120;

export function Trials({ run, isRunning }: { run: string; isRunning: boolean }): ReactNode {
  const [, change] = useAddress();
  const chosen = useTrialFilter();
  const filter = { ...chosen, text: useSettled(chosen.text, TYPING_MS) };
  const summary = useApi("GET /runs/{run}/summary", { run }).data;
  const first = useApi("GET /runs/{run}/trials", pageRequest(run, filter, 0), { placeholderData: keepPreviousData });
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const groups = [
    ["category", summary?.categories],
    ["agent", summary?.agents],
    ["benchmark", summary?.benchmarks],
  ] as const;
  const shown = {
    agent: (summary?.agents.length ?? 0) > 1,
    benchmark: (summary?.benchmarks.length ?? 0) > 1,
    attempt: (summary?.overall.passK.length ?? 0) > 1,
  };
  return (
    <>
      <div className="row filters" role="search">
        <Segments
          label="Status"
          none="all"
          value={filter.status}
          options={STATUSES}
          onChange={(status) => change({ status })}
        />
        <input
          type="search"
          aria-label="Search tasks and answers"
          aria-keyshortcuts="/"
          placeholder="Search tasks and answers"
          value={chosen.text ?? ""}
          onChange={({ target }) => change({ text: target.value || undefined })}
        />
        {groups.map(
          ([field, scores = []]) =>
            (scores.length > 1 || filter[field] !== undefined) && (
              <Picker
                key={field}
                label={field}
                none={`Any ${field}`}
                value={filter[field]}
                options={scores.map(({ name }) => name)}
                onChange={(value) => change({ [field]: value })}
              />
            ),
        )}
        {filter.task !== undefined && (
          <Picker label="task" none="Any task" value={filter.task} options={[]} onChange={(task) => change({ task })} />
        )}
        <span className="muted number tally" role="status">
          {first.data &&
            (isFiltered && summary
              ? `${formatCount(first.data.total)} of ${formatCount(summary.overall.trials)}`
              : counted(first.data.total, "trial"))}
        </span>
      </div>
      <div className="card pane fills">
        <Loaded query={first}>
          {(page) =>
            page.total > 0 ? (
              <TrialList key={JSON.stringify(filter)} run={run} filter={filter} first={page} shown={shown} />
            ) : (
              <Empty
                icon={SearchX}
                title={isFiltered ? "No trial matches" : "No trial has a result"}
                actions={
                  isFiltered && (
                    <Link className="button" href={`/runs/${run}/trials`}>
                      Clear the filters
                    </Link>
                  )
                }
              >
                {isRunning && "Trials show here as they end."}
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
