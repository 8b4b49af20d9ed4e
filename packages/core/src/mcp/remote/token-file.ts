import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import type { StoredOAuthClientInformation, StoredOAuthTokens } from "@modelcontextprotocol/client";

import { hashOfJson } from "../../hash.js";

export interface Credentials {
  client?: StoredOAuthClientInformation | undefined;
  tokens?: StoredOAuthTokens | undefined;
  /** Scopes that the server asked for during a run, for the next sign-in to request. */
  wantedScope?: string | undefined;
}

/** One server's credentials, in a file that only its owner can read. Keyed by URL, so no other server gets them. */
export class TokenFile {
  private readonly path: string;

  constructor(cwd: string, url: string, clientId: string | undefined) {
    this.path = join(cwd, ".alidade", "tokens", `${hashOfJson([url, clientId ?? ""])}.json`);
  }

  /** A missing or damaged file only means that someone must sign in. */
  read(): Credentials {
    try {
      return { ...(JSON.parse(readFileSync(this.path, "utf8")) as Credentials) };
    } catch {
      return {};
    }
  }

  update(change: Credentials): void {
    const folder = dirname(this.path);
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, ".gitignore"), "*\n");
    const draft = `${this.path}.${process.pid}`;
    writeFileSync(draft, JSON.stringify({ ...this.read(), ...change }), { mode: 0o600 });
    renameSync(draft, this.path);
  }
}
