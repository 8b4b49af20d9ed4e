import { agentsOf, counted, formatCost, formatCount, formatPercent, titleOf } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";
import { keepPreviousData } from "@tanstack/react-query";
import { FlaskConical, GitCompareArrows, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";

import { useApi, useUser } from "../api/queries.js";
import { useAddress, withQuery } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { type Column, DataTable, PageHead } from "../ui/layout.js";
import { PAGE_LENGTH, Pager, useOffset } from "../ui/pager.js";
import { Picker } from "../ui/pickers.js";
import { Empty, Failure, Loaded } from "../ui/states.js";
import { Time } from "../ui/text.js";
import { RunProgress } from "./run-progress.js";

const POLL_MS = { busy: 1000, idle: 4000 };

const COLUMNS: Column<Run>[] = [
  {
    title: "Run",
    className: "run-name",
    cell: (run) => (
      <>
        <Link href={`/runs/${run.id}`} className="clipped" data-row>
          <b>{titleOf(run)}</b> <code className="muted">{run.id}</code>
        </Link>
        <span className="muted small clipped">
          {[run.header.project, run.header.mode !== "live" && run.header.mode, agentsOf(run)]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </>
    ),
  },
  { title: "Status", className: "snug", cell: ({ status }) => <Badge state={status} /> },
  { title: "Trials", className: "wide-only", cell: (run) => <RunProgress run={run} /> },
  {
    title: "Success",
    className: "number",
    cell: ({ counts }) => counts.trials > 0 && <b>{formatPercent(counts.passed / counts.trials)}</b>,
  },
  {
    title: "Errored",
    className: "number wide-only",
    cell: ({ counts }) => (
      <span className={counts.errored > 0 ? "toned errored" : "muted"}>{formatCount(counts.errored)}</span>
    ),
  },
  { title: "Spent", className: "number wide-only", cell: ({ spent }) => formatCost(spent) },
  { title: "Started", className: "number muted wide-only", cell: ({ startedAt }) => <Time at={startedAt} /> },
];

export function RunsPage(): ReactNode {
  const [{ project }, change] = useAddress();
  const [, navigate] = useLocation();
  const { role } = useUser();
  const [chosen, setChosen] = useState<Run[]>([]);
  const projects = useApi("GET /projects", {}).data?.items ?? [];
  const runs = useApi(
    "GET /runs",
    { query: { project, offset: useOffset(), limit: PAGE_LENGTH } },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) =>
        POLL_MS[state.data?.items.some(({ status }) => status === "running") ? "busy" : "idle"],
    },
  );
  const [older, newer] = chosen.toSorted((a, b) => a.startedAt - b.startedAt);
  const choice: Column<Run> = {
    title: "",
    className: "snug",
    cell: (run) => (
      <input
        type="checkbox"
        aria-label={`Choose ${run.id} to compare`}
        checked={chosen.some(({ id }) => id === run.id)}
        onChange={({ target }) =>
          setChosen(target.checked ? [...chosen.slice(-1), run] : chosen.filter(({ id }) => id !== run.id))
        }
      />
    ),
  };
  const start = role !== "viewer" && (
    <Link className="button primary" href={project ? `/projects/${project}` : "/projects"}>
      <Play /> New run
    </Link>
  );
  return (
    <div className="stack">
      <PageHead title="Runs" facts={[runs.data && counted(runs.data.total, "run")]}>
        {projects.length > 0 && (
          <Picker
            label="Project"
            none="All projects"
            value={project}
            options={projects.map(({ name }) => name)}
            onChange={(name) => change({ project: name, offset: undefined })}
          />
        )}
        <button
          className="button"
          disabled={!newer}
          title="Tick two runs"
          onClick={() => navigate(withQuery("/compare", { a: older?.id, b: newer?.id }))}
        >
          <GitCompareArrows /> Compare
        </button>
        {start}
      </PageHead>
      {runs.data && <Failure error={runs.error} />}
      <div className="card">
        <Loaded query={runs}>
          {({ items, total }) =>
            total > 0 ? (
              <DataTable rows={items} keyOf={({ id }) => id} columns={[choice, ...COLUMNS]} />
            ) : (
              <Empty icon={FlaskConical} title="No runs yet">
                {role === "admin" ? (
                  <>
                    Start one with New run, or with <code>alidade run spec.yaml</code> on this store. It shows here as
                    it goes.
                  </>
                ) : (
                  "You see the runs of the projects that you have access to."
                )}
              </Empty>
            )
          }
        </Loaded>
      </div>
      <Pager total={runs.data?.total ?? 0} />
    </div>
  );
}
