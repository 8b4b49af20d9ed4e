import { formatTime } from "@alidade/core/reports";
import { Accounts } from "@alidade/web";

import type { AccountFlags, Role, TokenFlags } from "../commands/accounts.js";
import { withStore } from "../stored-runs.js";
import { table } from "../terminal/layout.js";
import { note, print, printJson, screenOf } from "../terminal/output.js";
import { oneLine } from "../terminal/text.js";

const LABEL_LENGTH = 40;

function withAccounts<T>(flags: AccountFlags, body: (accounts: Accounts) => Promise<T>): Promise<T> {
  return withStore(flags, async (store) => body(await Accounts.open(store)));
}

function tell({ json }: AccountFlags, document: object, text: string): void {
  if (json) printJson(document);
  else print(text);
}

function tableOf(header: string[], rows: string[][]): string {
  return table(rows, screenOf(process.stdout), { header }).join("\n");
}

export async function listUsers(flags: AccountFlags): Promise<void> {
  const users = await withAccounts(flags, (accounts) => accounts.users());
  const rows = users.map(({ name, role, createdAt }) => [name, role, formatTime(createdAt)]);
  tell(flags, { users }, tableOf(["User", "Role", "Added"], rows));
}

export async function addUser(name: string, role: Role, flags: AccountFlags): Promise<void> {
  const user = await withAccounts(flags, (accounts) => accounts.addUser(name, role));
  tell(flags, user, `Added ${name} as ${role}. Next: alidade tokens create ${name}`);
}

export async function setRole(name: string, role: Role, flags: AccountFlags): Promise<void> {
  tell(
    flags,
    await withAccounts(flags, (accounts) => accounts.setRole(name, role)),
    `${name} now has the role ${role}.`,
  );
}

export async function removeUser(name: string, flags: AccountFlags): Promise<void> {
  await withAccounts(flags, (accounts) => accounts.removeUser(name));
  tell(flags, { removed: name }, `Removed ${name}.`);
}

export async function listTokens(flags: AccountFlags): Promise<void> {
  const tokens = await withAccounts(flags, (accounts) => accounts.tokens());
  const rows = tokens.map(({ id, user, label, createdAt, expiresAt }) => [
    id,
    user,
    formatTime(createdAt),
    expiresAt === null ? "never" : formatTime(expiresAt),
    oneLine(label, LABEL_LENGTH),
  ]);
  const none = "This store has no tokens. Make one with `alidade tokens create USER`.";
  tell(flags, { tokens }, rows.length > 0 ? tableOf(["Token", "User", "Made", "Expires", "Label"], rows) : none);
}

export async function createToken(user: string, flags: TokenFlags): Promise<void> {
  const { label = "", expires } = flags;
  const expiresAt = expires === undefined ? null : Date.now() + expires;
  const token = await withAccounts(flags, (accounts) => accounts.createToken({ user, label, expiresAt }));
  if (!flags.json) note(`Made token ${token.id} for ${user}. Only its hash is stored, so copy it now:`);
  tell(flags, token, token.secret);
}

export async function revokeToken(id: string, flags: AccountFlags): Promise<void> {
  await withAccounts(flags, (accounts) => accounts.revokeToken(id));
  tell(flags, { revoked: id }, `Revoked ${id}.`);
}
