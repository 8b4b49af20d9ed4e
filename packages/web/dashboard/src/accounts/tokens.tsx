import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import { call } from "../api/client.js";
import { useApi, useUser } from "../api/queries.js";
import { Choice, Field, type Fields, FormButton, numberOf } from "../ui/dialog.js";
import { Card, DataTable } from "../ui/layout.js";
import { Loaded, Notice } from "../ui/states.js";
import { CopyButton, Time } from "../ui/text.js";
import { signInLink } from "./sign-in.js";

function Secret({ user, secret }: { user: string; secret: string }): ReactNode {
  return (
    <div className="padded">
      <Notice tone="warning">
        Copy the new token of {user} now. It is not shown again.
        {Object.entries({ token: secret, "sign-in link": signInLink(secret) }).map(([name, text]) => (
          <div key={name} className="row">
            <code className="grow">{text}</code>
            <CopyButton text={text} label={`Copy the ${name}`} />
          </div>
        ))}
      </Notice>
    </div>
  );
}

export function Tokens(): ReactNode {
  const me = useUser();
  const tokens = useApi("GET /tokens", {});
  const users = useApi("GET /users", {}, { enabled: me.role === "admin" }).data?.items;
  const [made, setMade] = useState<{ user: string; secret: string }>();
  const create = async (field: Fields): Promise<void> => {
    const body = { user: field("user") || undefined, label: field("label"), expiresInDays: numberOf(field("days")) };
    setMade(await call("POST /tokens", { body }));
  };
  const add = (
    <FormButton
      label={
        <>
          <Plus /> New token
        </>
      }
      title="New token"
      confirm="Create"
      onSubmit={create}
    >
      <Field label="Label" name="label" placeholder="What it is for" />
      {/* Nobody is chosen at first, so that an admin's own token is not handed out by mistake. */}
      {users && users.length > 1 && (
        <Choice label="User" name="user" required options={["", ...users.map(({ name }) => name)]} />
      )}
      <Field label="Expires after (days)" name="days" type="number" min={1} max={3650} placeholder="Never" />
    </FormButton>
  );
  return (
    <Card title="Tokens" aside={add}>
      {made && <Secret {...made} />}
      <Loaded query={tokens}>
        {({ items }) => (
          <DataTable
            rows={items}
            keyOf={({ id }) => id}
            columns={[
              { title: "Label", cell: ({ label, id }) => label || <code>{id}</code> },
              { title: "User", cell: ({ user }) => user },
              { title: "Created", className: "muted", cell: ({ createdAt }) => <Time at={createdAt} /> },
              {
                title: "Expires",
                className: "muted",
                cell: ({ expiresAt }) => (expiresAt === null ? "never" : <Time at={expiresAt} />),
              },
              {
                title: "",
                className: "actions",
                cell: ({ id, label }) => (
                  <FormButton
                    label={<Trash2 />}
                    look="icon"
                    title={`Revoke ${label || id}`}
                    confirm="Revoke"
                    isDangerous
                    onSubmit={() => call("DELETE /tokens/{token}", { token: id })}
                  >
                    <p>Whoever uses this token is signed out at once.</p>
                  </FormButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
