import { counted } from "@alidade/core/reports";
import { FolderOpen, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

import { call } from "../api/client.js";
import { useApi, useUser } from "../api/queries.js";
import { withQuery } from "../ui/address.js";
import { Choice, Field, type Fields, FormButton } from "../ui/dialog.js";
import { Card, DataTable, PageHead } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";
import { Time } from "../ui/text.js";
import { STARTER_FILES } from "./starter.js";

const BEGINNINGS = ["An example that runs without a key", "No files"] as const;

function NewProject(): ReactNode {
  const [, navigate] = useLocation();
  const create = async (field: Fields): Promise<void> => {
    const { name: project } = await call("POST /projects", {
      body: { name: field("name"), description: field("description") },
    });
    for (const [path, text] of Object.entries(field("beginning") === BEGINNINGS[0] ? STARTER_FILES : {})) {
      await call("PUT /projects/{project}/file", { project, query: { path }, body: { text, replaces: null } });
    }
    navigate(`/projects/${project}`);
  };
  return (
    <FormButton
      label={
        <>
          <Plus /> New project
        </>
      }
      look="primary"
      title="New project"
      confirm="Create"
      onSubmit={create}
    >
      <Field label="Name" name="name" required hint="Lower-case letters, digits and hyphens." />
      <Field label="Description" name="description" />
      <Choice label="Begin with" name="beginning" options={BEGINNINGS} />
    </FormButton>
  );
}

function FolderSpecs(): ReactNode {
  const query = useApi("GET /local/specs", {});
  return (
    <Card title="In the server's folder" aside={query.data && counted(query.data.items.length, "spec")}>
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="padded muted">
              The folder in which <code>alidade serve</code> was started has no spec. <code>alidade init</code> writes
              one.
            </p>
          ) : (
            <ul className="files">
              {items.map(({ path }) => (
                <li key={path}>
                  <Link href={withQuery("/folder", { file: path })} data-row>
                    {path}
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

export function ProjectsPage(): ReactNode {
  const { role } = useUser();
  return (
    <div className="stack narrow-page">
      <PageHead title="Specs" facts={["Open one to edit it, check it and run it"]}>
        {role !== "viewer" && <NewProject />}
      </PageHead>
      <Card title="Projects">
        <Loaded query={useApi("GET /projects", {})}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={FolderOpen} title="No projects yet">
                {role === "viewer"
                  ? "Ask a project's owner to give you access."
                  : "A project keeps specs and tasks in the store, with tagged releases, for the people you choose."}
              </Empty>
            ) : (
              <DataTable
                rows={items}
                columns={[
                  {
                    title: "Name",
                    cell: ({ name }) => (
                      <Link href={`/projects/${name}`} data-row>
                        <b>{name}</b>
                      </Link>
                    ),
                  },
                  { title: "Description", className: "muted", cell: ({ description }) => description },
                  { title: "Your role", cell: (project) => project.role },
                  {
                    title: "Created",
                    className: "number muted wide-only",
                    cell: ({ createdAt }) => <Time at={createdAt} />,
                  },
                ]}
              />
            )
          }
        </Loaded>
      </Card>
      {role === "admin" && <FolderSpecs />}
    </div>
  );
}
