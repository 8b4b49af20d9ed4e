import type { RunSummary } from "@alidade/core";
import { contendersOf, figuresOf, METHOD, tablesOf } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";

import { useApi } from "../api/queries.js";
import { BarChart } from "../charts/bars.js";
import { CostChart } from "../charts/cost-chart.js";
import { withQuery } from "../ui/address.js";
import { Figures, ReportTable } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";

function Scores({ summary }: { summary: RunSummary }): ReactNode {
  const { run, categories, agents, leaderboard, benchmarks } = summary;
  const chart = (field: string, scores: RunSummary["categories"]): ReactNode => (
    <BarChart
      title={`Success by ${field}`}
      scores={scores}
      hrefOf={(name) => withQuery(`/runs/${run.id}/trials`, field === "model" ? {} : { [field]: name })}
    />
  );
  return (
    <>
      <Figures figures={figuresOf(summary)} />
      <div className="columns">
        <div className="stack spread">
          {leaderboard.length > 0 &&
            chart(agents.some(({ name }) => name === leaderboard[0]?.name) ? "agent" : "model", leaderboard)}
          {benchmarks.length > 1 && chart("benchmark", benchmarks)}
          {chart("category", categories)}
        </div>
        <CostChart scores={contendersOf(summary)} />
      </div>
      {tablesOf(summary).map((table) => (
        <ReportTable key={table.title} table={table} />
      ))}
      <p className="muted small">{METHOD}</p>
    </>
  );
}

export function Overview({ run }: { run: Run }): ReactNode {
  return (
    <Loaded query={useApi("GET /runs/{run}/summary", { run: run.id })}>
      {(summary) =>
        summary.overall.trials > 0 ? (
          <Scores summary={{ ...summary, run }} />
        ) : (
          <div className="card">
            <Empty icon={Hourglass} title="No trial has a result">
              {run.status === "running" ? "Scores show here as trials end." : "The run ended before any trial did."}
            </Empty>
          </div>
        )
      }
    </Loaded>
  );
}
