import { formatCost, formatCount, formatDuration, formatInterval, formatPercent, METHOD } from "@alidade/core/reports";
import { useQueries } from "@tanstack/react-query";
import { Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { LARGEST_PAGE } from "../api/client.js";
import { queryOf, useApi } from "../api/queries.js";
import { ErrorBar } from "../charts/bars.js";
import { CostChart } from "../charts/cost-chart.js";
import { useAddress, withQuery } from "../ui/address.js";
import { type Column, DataTable, PageHead } from "../ui/layout.js";
import { Picker, Segments } from "../ui/pickers.js";
import { Empty, Failure, Loaded, Loading, Notice } from "../ui/states.js";
import { CategoryGrid } from "./category-grid.js";
import { latestRuns, type Standing, standingsOf, type Suite, suitesOf } from "./standings.js";

const MOST_RUNS = 30;

function columnsOf([leader]: Standing[]): Column<Standing>[] {
  return [
    { title: "#", className: "snug muted", cell: (_, index) => index + 1 },
    {
      title: "Agent",
      cell: ({ name, run, agent }) => (
        <>
          <Link href={withQuery(`/runs/${run.id}/trials`, { agent })} data-row>
            <b>{name}</b>
          </Link>
          <div className="muted small">
            <Link href={`/runs/${run.id}`}>
              <code>{run.id}</code>
            </Link>{" "}
            {run.header.mode !== "live" && run.header.mode}
          </div>
        </>
      ),
    },
    { title: "Success", className: "number", cell: ({ successRate }) => <b>{formatPercent(successRate)}</b> },
    { title: "", className: "score-cell", cell: (score) => <ErrorBar score={score} /> },
    { title: "95% interval", className: "number muted wide-only", cell: ({ interval }) => formatInterval(interval) },
    { title: "Tasks", className: "number wide-only", cell: ({ tasks }) => formatCount(tasks) },
    {
      title: "Errored",
      className: "number wide-only",
      cell: ({ errored }) => <span className={errored > 0 ? "toned errored" : "muted"}>{formatCount(errored)}</span>,
    },
    { title: "Time per trial", className: "number wide-only", cell: ({ meanMs }) => formatDuration(meanMs) },
    {
      title: "Cost per trial",
      className: "number wide-only",
      cell: ({ cost, trials }) => formatCost(cost === null ? null : cost / trials),
    },
    {
      title: "",
      className: "number wide-only",
      cell: ({ run, agent, isComparable }, index) =>
        index > 0 &&
        isComparable &&
        leader?.isComparable && (
          <Link
            className="link"
            href={withQuery("/compare", { a: run.id, agentA: agent, b: leader.run.id, agentB: leader.agent })}
          >
            Against #1
          </Link>
        ),
    },
  ];
}

function Ranking({ suite, isLatestOnly }: { suite: Suite; isLatestOnly: boolean }): ReactNode {
  const wanted = isLatestOnly ? latestRuns(suite.runs) : suite.runs;
  const runs = wanted.slice(0, MOST_RUNS);
  const summaries = useQueries({ queries: runs.map(({ id }) => queryOf("GET /runs/{run}/summary", { run: id })) });
  if (summaries.some(({ isPending }) => isPending)) return <Loading />;
  const results = runs.flatMap((run, index) => {
    const summary = summaries[index]?.data;
    return summary ? [{ run, summary }] : [];
  });
  const standings = standingsOf(results, isLatestOnly);
  return (
    <>
      <Failure error={summaries.find(({ error }) => error)?.error} />
      {wanted.length > runs.length && <Notice>Only the newest {MOST_RUNS} runs are ranked.</Notice>}
      {standings.some(({ tasks }) => tasks !== standings[0]?.tasks) && (
        <Notice tone="warning">
          These runs had different numbers of tasks. Compare two of them to use only the tasks that both had.
        </Notice>
      )}
      <div className="card">
        <DataTable rows={standings} columns={columnsOf(standings)} />
      </div>
      <div className="columns">
        <CostChart scores={standings} />
        <CategoryGrid standings={standings} />
      </div>
      {[...new Set(runs.flatMap(({ header }) => header.notes))].map((note) => (
        <Notice key={note}>Of some runs here: {note}</Notice>
      ))}
      <p className="muted small">{METHOD}</p>
    </>
  );
}

export function LeaderboardPage(): ReactNode {
  const [{ suite: key, runs: scope }, change] = useAddress();
  const query = useApi("GET /runs", { query: { limit: LARGEST_PAGE } });
  const suites = suitesOf(query.data?.items ?? []);
  const suite = key === undefined ? suites[0] : suites.find((each) => each.key === key);
  return (
    <div className="stack suite-picker">
      <PageHead title="Leaderboard" facts={["Agents and models over the finished runs of a benchmark"]}>
        {suites.length > 0 && (
          <>
            <Picker
              label="Benchmark"
              value={key ?? suite?.key}
              options={suites.map((each) => ({ value: each.key, label: each.label }))}
              onChange={(value) => change({ suite: value })}
            />
            <Segments
              label="Runs"
              none="Latest of each"
              value={scope}
              options={[{ value: "all", label: "Every run" }]}
              onChange={(value) => change({ runs: value })}
            />
          </>
        )}
      </PageHead>
      <Loaded query={query}>
        {() =>
          suite ? (
            <Ranking suite={suite} isLatestOnly={scope !== "all"} />
          ) : (
            <div className="card">
              <Empty icon={Trophy} title="Nothing to rank yet">
                Finish a run, and its agents show here. Give <code>--model</code> several times to rank models in one
                run.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </div>
  );
}
