import type { Project, ProjectRole } from "@alidade/web/contract";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";

import { RoleTable } from "../accounts/role-table.js";
import { call } from "../api/client.js";
import { useApi, useUser } from "../api/queries.js";
import { Choice, Field, FormButton } from "../ui/dialog.js";
import { Card } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";

const ROLES: Record<ProjectRole, string> = {
  viewer: "Read its files and runs",
  member: "Also edit, release, run and chat",
  owner: "Also give access, and delete the project",
};

function Access({ project, isOwner }: { project: string; isOwner: boolean }): ReactNode {
  const grant = ({ user, role }: { user: string; role: ProjectRole }): Promise<unknown> =>
    call("PUT /projects/{project}/access/{user}", { project, user, body: { role } });
  const add = isOwner && (
    <FormButton
      label={
        <>
          <Plus /> Give access
        </>
      }
      title="Give access"
      confirm="Give"
      onSubmit={(field) => grant({ user: field("user"), role: field("role") as ProjectRole })}
    >
      <Field label="User" name="user" required />
      <Choice label="Role" name="role" options={Object.keys(ROLES)} />
    </FormButton>
  );
  return (
    <Card title="Access" aside={add}>
      <Loaded query={useApi("GET /projects/{project}/access", { project })}>
        {({ items }) => (
          <RoleTable
            holders={items}
            roles={ROLES}
            canChange={isOwner}
            removal="They will no longer see this project or its runs."
            onChange={grant}
            onRemove={(user) => call("DELETE /projects/{project}/access/{user}", { project, user })}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function ProjectSettings({
  project: { name: project, description, restricted, role },
}: {
  project: Project;
}): ReactNode {
  const [, navigate] = useLocation();
  const user = useUser();
  const isOwner = role === "owner" && user.role !== "viewer";
  const remove = async (): Promise<void> => {
    await call("DELETE /projects/{project}", { project });
    navigate("/projects");
  };
  const toggle = restricted ? "Trust" : "Restrict";
  return (
    <>
      <Access project={project} isOwner={isOwner} />
      <Card title="Project">
        <div className="divided">
          <div className="row padded">
            <p className="grow">{description || <span className="muted">It has no description.</span>}</p>
            {isOwner && (
              <FormButton
                label="Describe"
                title="Describe the project"
                confirm="Save"
                onSubmit={(field) =>
                  call("PATCH /projects/{project}", { project, body: { description: field("description") } })
                }
              >
                <Field label="Description" name="description" defaultValue={description} />
              </FormButton>
            )}
          </div>
          <div className="row padded">
            <p className="grow">
              {restricted
                ? "Restricted: the operator's policy applies to its specs, even when an admin runs them."
                : "Trusted: when an admin runs its specs, they may do anything."}
            </p>
            {user.role === "admin" && (
              <FormButton
                label={toggle}
                title={`${toggle} ${project}`}
                confirm={toggle}
                isDangerous={restricted}
                onSubmit={() => call("PATCH /projects/{project}", { project, body: { restricted: !restricted } })}
              >
                <p>
                  A trusted spec can start processes, load code and read secrets on the server. Trust a project only
                  after reading its files.
                </p>
              </FormButton>
            )}
          </div>
          {isOwner && (
            <div className="row padded">
              <p className="grow">Deleting it removes its files and releases. Admins keep its runs.</p>
              <FormButton
                label="Delete project"
                title={`Delete ${project}`}
                confirm="Delete"
                isDangerous
                onSubmit={remove}
              >
                <p>Its files and releases are deleted for good.</p>
              </FormButton>
            </div>
          )}
        </div>
      </Card>
    </>
  );
}
