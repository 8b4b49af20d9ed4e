import { REPORT_FORMATS, type ReportFormat } from "@alidade/core/reports";
import type { BodyOf, Run } from "@alidade/web/contract";
import { useMutation } from "@tanstack/react-query";
import { Download, Play, Square } from "lucide-react";
import type { ReactNode } from "react";

import { call, send } from "../api/client.js";
import { Choice, Field, type Fields, FormButton, numberOf } from "../ui/dialog.js";
import { Failure } from "../ui/states.js";

export function LimitFields(): ReactNode {
  return (
    <div className="row">
      <Field label="Trials at once" name="concurrency" type="number" min={1} max={1000} placeholder="Default" />
      <Field label="Budget (dollars)" name="maxCost" type="number" min={0} step="any" placeholder="No limit" />
    </div>
  );
}

export function limitsOf(field: Fields): BodyOf<"resumeRun"> {
  return { concurrency: numberOf(field("concurrency")), maxCost: numberOf(field("maxCost")) };
}

export function RunControls({ run: { id: run, canCancel, canResume } }: { run: Run }): ReactNode {
  const cancel = useMutation({ mutationFn: () => call("POST /runs/{run}/cancel", { run }) });
  return (
    <>
      <Failure error={cancel.error} />
      {canCancel && (
        <button className="button" disabled={cancel.isPending} onClick={() => cancel.mutate()}>
          <Square /> {cancel.isPending ? "Cleaning up…" : "Cancel run"}
        </button>
      )}
      {canResume && (
        <FormButton
          label={
            <>
              <Play /> Resume
            </>
          }
          title="Resume the run"
          confirm="Resume"
          onSubmit={(field) => call("POST /runs/{run}/resume", { run, body: limitsOf(field) })}
        >
          <p className="muted">
            This runs the trials that errored or have no result. A budget counts what the run has already spent.
          </p>
          <LimitFields />
        </FormButton>
      )}
    </>
  );
}

async function download(run: string, format: ReportFormat): Promise<void> {
  const response = await send("GET /runs/{run}/report", { run, query: { format } });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), {
    href,
    download: `${run}.${format === "junit" ? "xml" : format}`,
  }).click();
  URL.revokeObjectURL(href);
}

export function ReportButton({ run }: { run: string }): ReactNode {
  return (
    <FormButton
      label={
        <>
          <Download /> Report
        </>
      }
      title="Download a report"
      confirm="Download"
      onSubmit={(field) => download(run, field("format") as ReportFormat)}
    >
      <Choice label="Format" name="format" defaultValue="html" options={REPORT_FORMATS} />
    </FormButton>
  );
}
