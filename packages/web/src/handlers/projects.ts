import { DiagnosticError, hasErrors } from "@alidade/dsl";

import type { projectRoutes } from "../contract/projects.js";
import { conflict, forbid } from "../refusals.js";
import { snapshotOf } from "./access.js";
import type { Handlers } from "./handler.js";

export const projectHandlers: Handlers<keyof typeof projectRoutes> = {
  listProjects: async ({ caller }, { projects }) => ({ items: await projects.visibleTo(caller) }),
  async createProject({ caller, body: { name, description } }, { projects, store }) {
    // Its new owner would see the runs that a deleted project left.
    if (caller.role !== "admin" && (await store.runs({ projects: [name], limit: 0 })).total > 0) {
      conflict("name-taken", `The name \`${name}\` is taken.`);
    }
    await projects.create(caller, name, description);
    return projects.open(caller, name, "owner");
  },
  getProject: ({ caller, parameters: { project } }, { projects }) => projects.open(caller, project, "viewer"),
  async updateProject({ caller, parameters: { project }, body }, { projects }) {
    await projects.open(caller, project, "owner");
    if (body.restricted !== undefined && caller.role !== "admin") forbid("Only an admin can change `restricted`.");
    await projects.update(project, body);
    return projects.open(caller, project, "owner");
  },
  async deleteProject({ caller, parameters: { project } }, { projects }) {
    await projects.open(caller, project, "owner");
    await projects.remove(project);
  },

  async listFiles({ caller, parameters: { project }, query }, { projects, files }) {
    await projects.open(caller, project, "viewer");
    return { items: await files.list(project, query.release) };
  },
  async getFile({ caller, parameters: { project }, query }, { projects, files }) {
    await projects.open(caller, project, "viewer");
    return files.read(project, query.path, query.release);
  },
  async saveFile({ caller, parameters: { project }, query, body }, { projects, files }) {
    await projects.open(caller, project, "member");
    return files.save(caller, project, query.path, body);
  },
  async deleteFile({ caller, parameters: { project }, query }, { projects, files }) {
    await projects.open(caller, project, "member");
    await files.remove(project, query.path);
  },

  async listReleases({ caller, parameters: { project } }, { projects, files }) {
    await projects.open(caller, project, "viewer");
    return { items: await files.releases(project) };
  },
  async createRelease({ caller, parameters: { project }, body }, { projects, files, compiler }) {
    await projects.open(caller, project, "member");
    const contents = await files.contents(project);
    const specs = contents.files.filter(({ kind }) => kind === "spec");
    if (specs.length === 0) conflict("no-spec", `\`${project}\` has no spec to release.`);
    const found = [];
    for (const { path } of specs)
      found.push(...(await compiler.check(snapshotOf(caller, { project, spec: path }, contents))).diagnostics);
    if (hasErrors(found)) throw new DiagnosticError(found);
    return files.release(caller, project, body, contents);
  },

  async listAccess({ caller, parameters: { project } }, { projects }) {
    await projects.open(caller, project, "viewer");
    return { items: await projects.grants(project) };
  },
  async grantAccess({ caller, parameters: { project, user }, body: { role } }, { projects, accounts }) {
    await projects.open(caller, project, "owner");
    await accounts.user(user);
    await projects.grant(project, user, role);
    return { user, role };
  },
  async revokeAccess({ caller, parameters: { project, user } }, { projects }) {
    await projects.open(caller, project, "owner");
    await projects.revoke(project, user);
  },
};
