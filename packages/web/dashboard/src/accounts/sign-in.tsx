import { type ReactNode, useState } from "react";

import { call } from "../api/client.js";
import { Field, fieldsOf } from "../ui/dialog.js";
import { Failure, Notice } from "../ui/states.js";
import { store } from "../ui/stored.js";

/** A fragment never reaches a server or its logs. It is taken out of the address, so that a copied link holds none. */
export function takeTokenFromLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  store("token", token);
}

export function signInLink(token: string): string {
  return `${location.origin}/#token=${token}`;
}

export function SignIn({ wasRefused }: { wasRefused: boolean }): ReactNode {
  const [error, setError] = useState<Error>();
  const signIn = async (typed: string): Promise<void> => {
    const bearer = encodeURIComponent(typed.replace(/^.*#token=/, ""));
    await call("GET /me", { bearer });
    store("token", bearer);
  };
  return (
    <main className="sign-in">
      <title>Sign in · Alidade</title>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(fieldsOf(event.currentTarget)("token")).catch(setError);
        }}
      >
        <img src="/favicon.svg" alt="" width={32} height={32} />
        <h1>Sign in to Alidade</h1>
        <p className="muted">
          Open the link that <code>alidade serve</code> printed, or paste it here. An admin can also make you a token.
        </p>
        {wasRefused && !error && <Notice tone="warning">Your token has expired or was revoked.</Notice>}
        <Field label="Token or link" name="token" type="password" required autoFocus />
        <Failure error={error} />
        <button className="button primary">Sign in</button>
      </form>
    </main>
  );
}
