import type { ReactNode } from "react";

import { useApi, useUser } from "../api/queries.js";
import { PageHead } from "../ui/layout.js";
import { store } from "../ui/stored.js";
import { Tokens } from "./tokens.js";
import { Users } from "./users.js";

export function SettingsPage(): ReactNode {
  const { name, role } = useUser();
  const version = useApi("GET /me", {}).data?.version;
  return (
    <div className="stack narrow-page">
      <PageHead title="Settings" facts={[`Signed in as ${name}`, role, `Alidade ${version}`]}>
        <button className="button" onClick={() => store("token", null)}>
          Sign out
        </button>
      </PageHead>
      <Tokens />
      {role === "admin" && <Users />}
    </div>
  );
}
