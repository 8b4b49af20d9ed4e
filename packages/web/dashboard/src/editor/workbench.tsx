import { counted } from "@alidade/core/reports";
import { CircleCheck, FilePlus, MessageSquare } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "wouter";

import { useAddress, withQuery } from "../ui/address.js";
import { Empty, Failure, Loaded, Notice } from "../ui/states.js";
import { type Check, useCheck } from "./check.js";
import type { Selection } from "./code-editor.js";
import { useDrafts } from "./drafts.js";
import { FileList } from "./file-list.js";
import { FilePane } from "./file-pane.js";
import { type Folder, type Listed, useFiles } from "./folder.js";
import { GraphPane } from "./graph-pane.js";
import { Problems } from "./problems.js";
import { RunStrip, StartRun } from "./start-run.js";

/** The server tells a file's kind only once it is saved. */
const BEGUN_SPEC = /^kind:/m;

interface WorkbenchProps {
  folder: Folder;
  canWrite: boolean;
}

function Verdict({ source, checked, error, open }: Check & { open: string | undefined }): ReactNode {
  if (error) return <Failure error={error} />;
  if (!source) return <span className="muted">No file here is a spec yet.</span>;
  if (!checked) return <span className="muted">Checking…</span>;
  const errors = checked.diagnostics.filter(({ severity }) => severity === "error").length;
  if (!checked.valid)
    return (
      <b className="toned error">
        {counted(errors, "error")} in {source.spec}
      </b>
    );
  const tasks = checked.benchmarks.reduce((sum, benchmark) => sum + benchmark.tasks, 0);
  return (
    <span className="verdict">
      <CircleCheck className="toned passed" /> <b>Compiles</b>{" "}
      <span className="muted">
        {source.spec !== open && `${source.spec}, `}
        {checked.benchmarks.length > 0 ? counted(tasks, "task") : "no benchmark"}
      </span>
    </span>
  );
}

/** An edit counts even after its file has been deleted, so it must stay in sight. */
function withOrphans(saved: Listed[], edited: string[]): Listed[] {
  const orphans = edited.filter((path) => !saved.some((file) => file.path === path));
  return [...saved, ...orphans.map((path): Listed => ({ path, kind: "other" }))];
}

function Panes({ folder, canWrite, saved }: WorkbenchProps & { saved: Listed[] }): ReactNode {
  const [address, change] = useAddress();
  const [selection, setSelection] = useState<Selection>();
  const drafts = useDrafts(folder);
  // These change only with the set of edited files, so typing does not redraw a long list.
  const editedPaths = Object.keys(drafts.texts).join("\n");
  const edited = useMemo(() => editedPaths.split("\n").filter(Boolean), [editedPaths]);
  const files = useMemo(() => withOrphans(saved, edited), [saved, edited]);
  const specs = files
    .filter(({ kind, path }) => kind === "spec" || (kind === "other" && BEGUN_SPEC.test(drafts.texts[path] ?? "")))
    .map(({ path }) => path);
  const open = address.file ?? specs[0] ?? files[0]?.path;
  const spec = specs.find((path) => path === open) ?? specs.find((path) => path === address.spec) ?? specs[0];
  const check = useCheck(folder, spec);
  const { source, checked, isCurrent } = check;
  const diagnostics = checked?.diagnostics ?? [];
  const isReadOnly = !canWrite || folder.release !== undefined;
  const select = (chosen: Selection): void => {
    const { file } = chosen.location;
    if (!files.some(({ path }) => path === file)) return;
    if (file !== open) change({ file, spec });
    setSelection(chosen);
  };
  return (
    <div className="workbench fills">
      <FileList
        files={files}
        open={open}
        spec={spec}
        edited={edited}
        diagnostics={checked?.diagnostics}
        addTo={isReadOnly ? undefined : folder.project}
      />
      {open === undefined ? (
        <div className="card">
          <Empty icon={FilePlus} title="No files yet">
            Add a spec such as <code>benchmark.yaml</code>, then its tasks.
          </Empty>
        </div>
      ) : (
        <FilePane
          key={open}
          folder={folder}
          path={open}
          drafts={drafts}
          isReadOnly={isReadOnly}
          diagnostics={isCurrent ? checked?.diagnostics : undefined}
          selection={selection?.location.file === open ? selection : undefined}
          onSelected={() => setSelection(undefined)}
        >
          {diagnostics.length > 0 && (
            <div className="problems">
              <Problems diagnostics={diagnostics} canFix={isCurrent && !isReadOnly} onSelect={select} />
            </div>
          )}
        </FilePane>
      )}
      <div className="stack">
        <div className="card row launch">
          <div className="grow" role="status">
            <Verdict {...check} open={open} />
          </div>
          {canWrite && source && (
            <>
              <Link className="button" href={withQuery("/chat", { ...folder, spec, agent: address.agent })}>
                <MessageSquare /> Chat
              </Link>
              <StartRun source={source} benchmarks={checked?.valid ? checked.benchmarks : []} />
            </>
          )}
        </div>
        {address.run && <RunStrip key={address.run} runId={address.run} />}
        <GraphPane key={spec} checked={checked} onReveal={(location) => select({ location })} />
      </div>
    </div>
  );
}

export function Workbench({ folder, canWrite }: WorkbenchProps): ReactNode {
  const { project, release } = folder;
  return (
    <>
      {release && (
        <Notice>
          This is release <b>{release}</b>, which cannot be changed.{" "}
          <Link className="link" href={`/projects/${project}`}>
            Go to the current files
          </Link>
        </Notice>
      )}
      <Loaded query={useFiles(folder)}>{(saved) => <Panes folder={folder} canWrite={canWrite} saved={saved} />}</Loaded>
    </>
  );
}
