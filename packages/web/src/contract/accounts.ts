import { z } from "zod";

import { label, name, time } from "./common.js";
import { ROLES, type Route } from "./route.js";

const role = z.enum(ROLES);

const user = z.object({ name, role, createdAt: time }).meta({ id: "User" });
export type User = z.output<typeof user>;

const token = z
  .object({ id: z.string(), user: name, label: z.string(), createdAt: time, expiresAt: time.nullable() })
  .meta({ id: "Token" });
export type Token = z.output<typeof token>;

export const accountRoutes = {
  health: {
    method: "get",
    path: "/health",
    summary: "Tell whether the server can reach its store",
    role: "anyone",
    reply: z.object({ status: z.literal("ok") }),
  },
  me: {
    method: "get",
    path: "/me",
    summary: "Tell whose token this is",
    role: "viewer",
    reply: z.object({ user, version: z.string() }),
  },
  listUsers: {
    method: "get",
    path: "/users",
    summary: "List users",
    role: "admin",
    reply: z.object({ items: z.array(user) }),
  },
  createUser: {
    method: "post",
    path: "/users",
    summary: "Add a user",
    role: "admin",
    body: z.strictObject({ name, role }),
    reply: user,
    status: 201,
  },
  updateUser: {
    method: "patch",
    path: "/users/{user}",
    summary: "Change a user's role",
    role: "admin",
    body: z.strictObject({ role }),
    reply: user,
  },
  deleteUser: {
    method: "delete",
    path: "/users/{user}",
    summary: "Remove a user, with their tokens and access",
    role: "admin",
  },
  listTokens: {
    method: "get",
    path: "/tokens",
    summary: "List your tokens; an admin gets everyone's",
    role: "viewer",
    reply: z.object({ items: z.array(token) }),
  },
  createToken: {
    method: "post",
    path: "/tokens",
    summary: "Make a token. Its secret is shown only here",
    role: "viewer",
    body: z.strictObject({
      user: name.optional().describe("Yourself, unless you are an admin"),
      label: label.default(""),
      expiresInDays: z.number().positive().max(3650).optional(),
    }),
    reply: token.extend({ secret: z.string() }),
    status: 201,
  },
  revokeToken: { method: "delete", path: "/tokens/{token}", summary: "Revoke a token", role: "viewer" },
} as const satisfies Record<string, Route>;
