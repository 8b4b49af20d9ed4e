import type { Role } from "@alidade/web/contract";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

import { call } from "../api/client.js";
import { useApi } from "../api/queries.js";
import { Choice, Field, FormButton } from "../ui/dialog.js";
import { Card } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { RoleTable } from "./role-table.js";

const ROLES: Record<Role, string> = {
  viewer: "Read the projects that they were given",
  member: "Also create projects, run and chat, within the operator's policy",
  admin: "Do everything, which includes running any command on the server",
};

export function Users(): ReactNode {
  const add = (
    <FormButton
      label={
        <>
          <Plus /> Add user
        </>
      }
      title="Add user"
      confirm="Add"
      onSubmit={(field) => call("POST /users", { body: { name: field("name"), role: field("role") as Role } })}
    >
      <Field label="Name" name="name" required hint="In lower case. Next, make them a token to sign in with." />
      <Choice label="Role" name="role" options={Object.keys(ROLES)} />
    </FormButton>
  );
  return (
    <Card title="Users" aside={add}>
      <Loaded query={useApi("GET /users", {})}>
        {({ items }) => (
          <RoleTable
            holders={items.map(({ name, role }) => ({ user: name, role }))}
            roles={ROLES}
            canChange
            removal="Their tokens and their access to projects go with them."
            onChange={({ user, role }) => call("PATCH /users/{user}", { user, body: { role } })}
            onRemove={(user) => call("DELETE /users/{user}", { user })}
          />
        )}
      </Loaded>
    </Card>
  );
}
