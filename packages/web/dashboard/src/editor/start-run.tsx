import { counted, formatPercent } from "@alidade/core/reports";
import type { Source } from "@alidade/web/contract";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { call, type Reply } from "../api/client.js";
import { useLiveRun } from "../runs/live-run.js";
import { LimitFields, limitsOf, RunControls } from "../runs/run-actions.js";
import { RunProgress } from "../runs/run-progress.js";
import { useAddress } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { Field, type Fields, FormButton, numberOf } from "../ui/dialog.js";
import { Failure, Notice } from "../ui/states.js";

/** Commas inside a glob's braces belong to it. */
function listOf(typed: string): string[] | undefined {
  return typed === "" ? undefined : typed.split(/\s*,\s*(?![^{]*\})/).filter(Boolean);
}

export function StartRun({
  source,
  benchmarks,
}: {
  source: Source;
  benchmarks: Reply<"POST /check">["benchmarks"];
}): ReactNode {
  const [, change] = useAddress();
  const start = async (field: Fields): Promise<void> => {
    const choices = {
      models: listOf(field("models")),
      tasks: listOf(field("tasks")),
      repeat: numberOf(field("repeat")),
      timeLimit: numberOf(field("timeLimit")),
    };
    const { id } = await call("POST /runs", { body: { ...source, ...limitsOf(field), ...choices } });
    change({ run: id });
  };
  return (
    <FormButton
      label={
        <>
          <Play /> Run
        </>
      }
      look="primary"
      title={`Run ${source.spec}`}
      confirm="Start"
      disabled={benchmarks.length === 0}
      onSubmit={start}
    >
      <ul className="muted">
        {benchmarks.map(({ name, tasks, agents, repeat }) => (
          <li key={name}>
            <b>{name}</b>: {counted(tasks, "task")}, {counted(agents.length, "agent")}, {counted(repeat, "attempt")}{" "}
            each
          </li>
        ))}
      </ul>
      {source.files && <Notice>Your unsaved edits are part of this run.</Notice>}
      <Field
        label="Models"
        name="models"
        placeholder="The spec's own"
        hint="Each as provider/name, with commas between them."
      />
      <Field label="Tasks" name="tasks" placeholder="All" hint="Globs over task ids, with commas between them." />
      <div className="row">
        <Field
          label="Attempts at each task"
          name="repeat"
          type="number"
          min={1}
          max={1000}
          placeholder="The spec's own"
        />
        <Field label="Seconds for a trial" name="timeLimit" type="number" min={1} placeholder="The spec's own" />
      </div>
      <LimitFields />
    </FormButton>
  );
}

export function RunStrip({ runId }: { runId: string }): ReactNode {
  const { data: run, error } = useLiveRun(runId).query;
  if (!run) return <Failure error={error} />;
  const { passed, trials } = run.counts;
  return (
    <section className="card padded stack tight" aria-label="Run">
      <div className="row">
        <Badge state={run.status} />
        <Link className="link grow clipped" href={`/runs/${run.id}`}>
          Open the run
        </Link>
        {trials > 0 && <b>{formatPercent(passed / trials)}</b>}
        <RunControls run={run} />
      </div>
      <RunProgress run={run} />
      {run.error && <Notice tone="error">{run.error.message}</Notice>}
    </section>
  );
}
