import { VERSION } from "@alidade/core";

import type { accountRoutes } from "../contract/accounts.js";
import type { User } from "../contract/index.js";
import { forbid } from "../refusals.js";
import type { Handlers } from "./handler.js";

const DAY_MS = 86_400_000;

const unlessAdmin = ({ name, role }: User): string | undefined => (role === "admin" ? undefined : name);

export const accountHandlers: Handlers<keyof typeof accountRoutes> = {
  async health(_, { store }) {
    await store.runs({ limit: 0 });
    return { status: "ok" };
  },
  me: ({ caller: { name, role, createdAt } }) => Promise.resolve({ user: { name, role, createdAt }, version: VERSION }),

  listUsers: async (_, { accounts }) => ({ items: await accounts.users() }),
  createUser: ({ body }, { accounts }) => accounts.addUser(body.name, body.role),
  updateUser: ({ parameters, body }, { accounts }) => accounts.setRole(parameters.user, body.role),
  deleteUser: ({ parameters }, { accounts }) => accounts.removeUser(parameters.user),

  listTokens: async ({ caller }, { accounts }) => ({ items: await accounts.tokens(unlessAdmin(caller)) }),
  createToken({ caller, body: { user = caller.name, label, expiresInDays = Infinity } }, { accounts }) {
    if (user !== caller.name && caller.role !== "admin") forbid("Only an admin can make a token for someone else.");
    // Or a token that expires could be traded for one that does not.
    const expiry = Math.min(Date.now() + expiresInDays * DAY_MS, caller.expiresAt ?? Infinity);
    return accounts.createToken({ user, label, expiresAt: expiry === Infinity ? null : Math.round(expiry) });
  },
  revokeToken: ({ caller, parameters }, { accounts }) => accounts.revokeToken(parameters.token, unlessAdmin(caller)),
};
