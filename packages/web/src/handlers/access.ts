import { isAlidadeError, type RunRecord, withTrueStatus } from "@alidade/core";

import type { Backend } from "../backend.js";
import type { Snapshot } from "../compiler.js";
import type { ProjectRole, Run, Source, User } from "../contract/index.js";
import type { Contents } from "../data/files.js";
import { reaches } from "../data/projects.js";
import { forbid, notFound, Refusal } from "../refusals.js";

export interface VisibleRun {
  record: RunRecord;
  /** The caller's, in its project. */
  role: ProjectRole;
}

/** Throws unless `user` has that role in the run's project. A run without a project is for admins. */
export async function openRun(
  { store, projects }: Backend,
  user: User,
  reference: string,
  needed: ProjectRole,
): Promise<VisibleRun> {
  const isAdmin = user.role === "admin";
  const missing = (): never => notFound(`run \`${reference}\``);
  const stored = await store.run(reference).catch((error: unknown) => {
    // Naming the runs that a prefix matches would show those of other projects.
    const isHidden =
      isAlidadeError(error) && (error.code === "unknown-run" || (error.code === "ambiguous-run" && !isAdmin));
    if (isHidden) return missing();
    throw error;
  });
  const record = await withTrueStatus(store, stored);
  if (isAdmin) return { record, role: "owner" };
  const { project } = record.header;
  const [{ role } = missing()] =
    record.id === reference && project !== undefined ? await projects.visibleTo(user, project) : [];
  if (!reaches(role, needed)) forbid(`This needs the role ${needed} in \`${project}\`, and yours is ${role}.`);
  return { record, role };
}

export function describeRun({ runs }: Backend, { record, role }: VisibleRun): Run {
  const { id, status, header, counts } = record;
  const mayAct = reaches(role, "member");
  const hasWorkLeft = status !== "finished" || counts.errored > 0;
  return {
    ...record,
    canCancel: mayAct && status === "running" && runs.has(id),
    canResume: mayAct && header.mode === "live" && hasWorkLeft && status !== "running",
  };
}

export function snapshotOf(user: User, { project, spec, files }: Source, saved: Contents): Snapshot {
  return {
    project,
    spec,
    files: { ...Object.fromEntries(saved.files.map(({ path, text }) => [path, text])), ...files },
    restricted: saved.restricted || user.role !== "admin",
  };
}

/** Throws unless `user` has that role where the spec comes from. */
export async function openSource(
  { projects, files }: Backend,
  user: User,
  source: Source,
  needed: ProjectRole,
): Promise<Snapshot> {
  const { project, release } = source;
  if (project !== undefined) {
    await projects.open(user, project, needed);
    return snapshotOf(user, source, await files.contents(project, release));
  }
  if (user.role !== "admin") forbid("Name a `project`. Only an admin can use the server's own folder.");
  if (release !== undefined) throw new Refusal(400, "invalid-request", "A `release` needs its `project`.");
  return snapshotOf(user, source, { files: [], restricted: false });
}
