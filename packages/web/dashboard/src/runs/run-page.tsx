import { agentsOf, caveatsOf, formatDuration, shortfallOf, titleOf } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";
import { GitCompareArrows, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Redirect, useLocation } from "wouter";

import { call } from "../api/client.js";
import { useUser } from "../api/queries.js";
import { withQuery } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { FormButton } from "../ui/dialog.js";
import { PageHead, Tabs } from "../ui/layout.js";
import { Loaded, Notice } from "../ui/states.js";
import { Time } from "../ui/text.js";
import { Inputs } from "./inputs.js";
import { type LiveRun, useLiveRun } from "./live-run.js";
import { Overview } from "./overview.js";
import { ReportButton, RunControls } from "./run-actions.js";
import { RunProgress } from "./run-progress.js";
import { Trials } from "./trials.js";

const MOST_ACTIVE_SHOWN = 20;

function RunHead({ run }: { run: Run }): ReactNode {
  const [, navigate] = useLocation();
  const { role } = useUser();
  const { id, status, header, startedAt, updatedAt } = run;
  const remove = async (): Promise<void> => {
    await call("DELETE /runs/{run}", { run: id });
    navigate("/");
  };
  const project = header.project && (
    <Link className="link" href={`/projects/${header.project}`}>
      {header.project}
    </Link>
  );
  return (
    <PageHead
      title={titleOf(run)}
      crumbs={[{ label: "Runs", href: "/" }]}
      badge={<Badge state={status} />}
      facts={[
        <code>{id}</code>,
        project,
        header.agents.length > 2 ? `${header.agents.length} agents` : agentsOf(run),
        <Time at={startedAt} />,
        formatDuration(updatedAt - startedAt),
      ]}
    >
      <RunControls run={run} />
      <Link className="button" href={withQuery("/compare", { b: id })}>
        <GitCompareArrows /> Compare
      </Link>
      <ReportButton run={id} />
      {role !== "viewer" && !run.canCancel && (
        <FormButton
          label={<Trash2 />}
          look="icon"
          title="Delete the run"
          confirm="Delete"
          isDangerous
          onSubmit={remove}
        >
          <p>The results and transcripts of {id} are deleted for good.</p>
        </FormButton>
      )}
    </PageHead>
  );
}

function UnderWay({ run, active, isCutOff }: { run: Run } & Omit<LiveRun, "query">): ReactNode {
  return (
    <section className="card padded stack tight" aria-label="Progress">
      <RunProgress run={run} />
      <div className="active-trials">
        {isCutOff ? (
          <span className="toned warning" role="status">
            The connection was lost. Trying again…
          </span>
        ) : (
          <span className="muted">Under way:</span>
        )}
        {active.slice(0, MOST_ACTIVE_SHOWN).map(({ id, task }) => (
          <Link key={id} className="link" href={`/runs/${run.id}/trials/${id}`}>
            {task}
          </Link>
        ))}
      </div>
    </section>
  );
}

export function RunPage({ runId, view }: { runId: string; view: string | undefined }): ReactNode {
  const { query, ...live } = useLiveRun(runId);
  const base = `/runs/${runId}`;
  // `last` names another run tomorrow.
  if (query.data && query.data.id !== runId)
    return <Redirect to={`/runs/${query.data.id}${view ? `/${view}` : ""}${location.search}`} replace />;
  const tabs = [
    { label: "Overview", href: base },
    { label: "Trials", href: `${base}/trials` },
    { label: "Inputs", href: `${base}/inputs` },
  ];
  return (
    <Loaded query={query}>
      {(run) => (
        <div className="stack">
          <RunHead run={run} />
          {run.status === "running" && <UnderWay run={run} {...live} />}
          <Tabs tabs={tabs} />
          {view === "trials" ? (
            <Trials run={runId} isRunning={run.status === "running"} />
          ) : view === "inputs" ? (
            <Inputs run={runId} invocation={run.header.invocation} />
          ) : (
            <>
              {caveatsOf(run)
                .filter((caveat) => run.status !== "running" || caveat !== shortfallOf(run))
                .map((caveat) => (
                  <Notice key={caveat} tone={caveat === shortfallOf(run) ? "warning" : "neutral"}>
                    {caveat}
                  </Notice>
                ))}
              <Overview run={run} />
            </>
          )}
        </div>
      )}
    </Loaded>
  );
}
