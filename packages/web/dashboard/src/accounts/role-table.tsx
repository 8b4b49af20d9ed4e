import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { FormButton } from "../ui/dialog.js";
import { DataTable } from "../ui/layout.js";
import { Picker } from "../ui/pickers.js";
import { Failure } from "../ui/states.js";

interface Holder<Role> {
  user: string;
  role: Role;
}

interface RoleTableProps<Role extends string> {
  holders: Holder<Role>[];
  /** What each role may do. */
  roles: Record<Role, string>;
  canChange: boolean;
  removal: string;
  onChange: (holder: Holder<Role>) => Promise<unknown>;
  onRemove: (user: string) => Promise<unknown>;
}

export function RoleTable<Role extends string>({
  holders,
  roles,
  canChange,
  removal,
  onChange,
  onRemove,
}: RoleTableProps<Role>): ReactNode {
  const change = useMutation({ mutationFn: onChange });
  return (
    <>
      {change.error && (
        <div className="padded">
          <Failure error={change.error} />
        </div>
      )}
      <DataTable
        rows={holders}
        keyOf={({ user }) => user}
        columns={[
          { title: "User", cell: ({ user }) => <b>{user}</b> },
          {
            title: "Role",
            cell: ({ user, role }) =>
              canChange ? (
                <Picker
                  label={`Role of ${user}`}
                  value={role}
                  options={Object.keys(roles)}
                  onChange={(chosen) => change.mutate({ user, role: chosen as Role })}
                />
              ) : (
                role
              ),
          },
          { title: "May", className: "muted wide-only", cell: ({ role }) => roles[role] },
          canChange && {
            title: "",
            className: "actions",
            cell: ({ user }) => (
              <FormButton
                label={<Trash2 />}
                look="icon"
                title={`Remove ${user}`}
                confirm="Remove"
                isDangerous
                onSubmit={() => onRemove(user)}
              >
                <p>{removal}</p>
              </FormButton>
            ),
          },
        ]}
      />
    </>
  );
}
