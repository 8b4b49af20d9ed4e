import type { Project } from "@alidade/web/contract";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { useApi, useUser } from "../api/queries.js";
import { Workbench } from "../editor/workbench.js";
import { useAddress, withQuery } from "../ui/address.js";
import { PageHead, Tabs } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { ProjectSettings } from "./project-settings.js";
import { Releases } from "./releases.js";

const CRUMBS = [{ label: "Specs", href: "/projects" }];

function ProjectViews({ project, view }: { project: Project; view: string | undefined }): ReactNode {
  const [{ release }] = useAddress();
  const { name, description, role } = project;
  const canWrite = useUser().role !== "viewer" && role !== "viewer";
  const base = `/projects/${name}`;
  const tabs = [
    { label: "Editor", href: base },
    { label: "Releases", href: `${base}/releases` },
    { label: "Settings", href: `${base}/settings` },
  ];
  return (
    <div className="stack">
      <PageHead title={name} crumbs={CRUMBS} badge={<span className="muted">{description}</span>}>
        <Link className="button" href={withQuery("/", { project: name })}>
          Its runs
        </Link>
      </PageHead>
      <Tabs tabs={tabs} />
      {view === "releases" ? (
        <Releases project={name} canWrite={canWrite} />
      ) : view === "settings" ? (
        <ProjectSettings project={project} />
      ) : (
        <Workbench key={release} folder={{ project: name, release }} canWrite={canWrite} />
      )}
    </div>
  );
}

function SavedProject({ name, view }: { name: string; view: string | undefined }): ReactNode {
  return (
    <Loaded query={useApi("GET /projects/{project}", { project: name })}>
      {(project) => <ProjectViews project={project} view={view} />}
    </Loaded>
  );
}

/** Without a name, the folder that the server was started in. */
export function ProjectPage({ name, view }: { name?: string; view?: string }): ReactNode {
  if (name !== undefined) return <SavedProject name={name} view={view} />;
  return (
    <div className="stack">
      <PageHead
        title="The server's folder"
        crumbs={CRUMBS}
        facts={["Edits stay in this browser. They are checked and run, and the files are not changed."]}
      />
      <Workbench folder={{}} canWrite />
    </div>
  );
}
