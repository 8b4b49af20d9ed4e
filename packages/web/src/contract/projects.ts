import { z } from "zod";

import { label, name, time } from "./common.js";
import type { Route } from "./route.js";
import { filePath, tag } from "./specs.js";

const projectRole = z.enum(["viewer", "member", "owner"]);
export type ProjectRole = z.output<typeof projectRole>;

const project = z
  .object({
    name,
    description: z.string(),
    createdAt: time,
    restricted: z.boolean().describe("A non-admin has written to it, so the operator's policy applies to admins too"),
    role: projectRole.describe("Yours"),
  })
  .meta({ id: "Project" });
export type Project = z.output<typeof project>;

const file = z
  .object({
    path: z.string(),
    kind: z.enum(["spec", "tasks", "other"]),
    hash: z.string(),
    bytes: z.number(),
    updatedAt: time,
    updatedBy: z.string(),
  })
  .meta({ id: "File" });
export type ProjectFile = z.output<typeof file>;

const release = z.object({ tag, notes: z.string(), createdAt: time, createdBy: z.string() }).meta({ id: "Release" });
export type Release = z.output<typeof release>;

const grant = z.object({ user: name, role: projectRole });

export const projectRoutes = {
  listProjects: {
    method: "get",
    path: "/projects",
    summary: "List your projects",
    role: "viewer",
    reply: z.object({ items: z.array(project) }),
  },
  createProject: {
    method: "post",
    path: "/projects",
    summary: "Create a project, which you then own",
    role: "member",
    body: z.strictObject({ name, description: label.default("") }),
    reply: project,
    status: 201,
  },
  getProject: { method: "get", path: "/projects/{project}", summary: "Get a project", role: "viewer", reply: project },
  updateProject: {
    method: "patch",
    path: "/projects/{project}",
    summary: "Change a project; only an admin may change `restricted`",
    role: "member",
    body: z.strictObject({ description: label.optional(), restricted: z.boolean().optional() }),
    reply: project,
  },
  deleteProject: {
    method: "delete",
    path: "/projects/{project}",
    summary: "Delete a project's files and releases; admins keep its runs",
    role: "member",
  },
  listFiles: {
    method: "get",
    path: "/projects/{project}/files",
    summary: "List saved specs, tasks and other files",
    role: "viewer",
    query: z.object({ release: tag.optional() }),
    reply: z.object({ items: z.array(file) }),
  },
  getFile: {
    method: "get",
    path: "/projects/{project}/file",
    summary: "Read a file",
    role: "viewer",
    query: z.object({ path: filePath, release: tag.optional() }),
    reply: file.extend({ text: z.string() }),
  },
  saveFile: {
    method: "put",
    path: "/projects/{project}/file",
    summary: "Save a file",
    role: "member",
    query: z.object({ path: filePath }),
    body: z.strictObject({
      text: z.string(),
      replaces: z
        .string()
        .nullable()
        .optional()
        .describe("The `hash` that you read, or null for a new file. 409 if the file is no longer so"),
    }),
    reply: file,
  },
  deleteFile: {
    method: "delete",
    path: "/projects/{project}/file",
    summary: "Delete a file",
    role: "member",
    query: z.object({ path: filePath }),
  },
  listReleases: {
    method: "get",
    path: "/projects/{project}/releases",
    summary: "List releases, newest first",
    role: "viewer",
    reply: z.object({ items: z.array(release) }),
  },
  createRelease: {
    method: "post",
    path: "/projects/{project}/releases",
    summary: "Tag the current files. Every spec must compile, and a release never changes",
    role: "member",
    body: z.strictObject({ tag, notes: label.default("") }),
    reply: release,
    status: 201,
  },
  listAccess: {
    method: "get",
    path: "/projects/{project}/access",
    summary: "List who has access",
    role: "viewer",
    reply: z.object({ items: z.array(grant) }),
  },
  grantAccess: {
    method: "put",
    path: "/projects/{project}/access/{user}",
    summary: "Give a user a role in a project that you own",
    role: "member",
    body: z.strictObject({ role: projectRole }),
    reply: grant,
  },
  revokeAccess: {
    method: "delete",
    path: "/projects/{project}/access/{user}",
    summary: "Take a user's access away",
    role: "member",
  },
} as const satisfies Record<string, Route>;
