import { hash } from "node:crypto";
import { resolve } from "node:path";

import { createFileHost, isSpec, isTaskFile } from "@alidade/core";

import type { ProjectFile, Release, User } from "../contract/index.js";
import type { Limits } from "../limits.js";
import { conflict, notFound, Refusal } from "../refusals.js";
import type { Database } from "./tables.js";

const CURRENT = "";
const FILE = ["path", "kind", "hash", "bytes", "updated_at as updatedAt", "updated_by as updatedBy"] as const;
const RELEASE = ["tag", "notes", "created_at as createdAt", "created_by as createdBy"] as const;

export interface Contents {
  files: (ProjectFile & { text: string })[];
  /** A non-admin may have written some of it. */
  restricted: boolean;
}

function kindOf(path: string, text: string): ProjectFile["kind"] {
  if (!/\.(ya?ml|json|jsonl|ndjson)$/i.test(path)) return "other";
  const absolute = resolve("/", path);
  const host = createFileHost("/", new Map([[absolute, text]]), true);
  return isSpec(absolute, false, host) ? "spec" : isTaskFile(absolute, host) ? "tasks" : "other";
}

function withText<Row extends { text: string }>(row: Row): Row {
  return { ...row, text: JSON.parse(row.text) as string };
}

/** Projects' files and releases. They stay in the store, and never reach the disk as files. */
export class Files {
  constructor(
    private readonly database: Database,
    private readonly limits: Limits,
  ) {}

  async list(project: string, release?: string): Promise<ProjectFile[]> {
    if (release !== undefined) await this.#isRestricted(project, release);
    return this.database
      .selectFrom("alidade_files")
      .select(FILE)
      .where((where) => where.and({ project, release: release ?? CURRENT }))
      .orderBy("path")
      .execute();
  }

  async read(project: string, path: string, release = CURRENT): Promise<Contents["files"][number]> {
    const file = await this.database
      .selectFrom("alidade_files")
      .select([...FILE, "text"])
      .where((where) => where.and({ project, release, path }))
      .executeTakeFirst();
    return withText(file ?? notFound(`file \`${path}\``));
  }

  async contents(project: string, release = CURRENT): Promise<Contents> {
    const files = await this.database
      .selectFrom("alidade_files")
      .select([...FILE, "text"])
      .where((where) => where.and({ project, release }))
      .execute();
    // After the files, so that it covers whatever was written to them.
    return { files: files.map(withText), restricted: await this.#isRestricted(project, release) };
  }

  /** `replaces` is the hash that the file must still have, or null if it must be new. */
  save(
    user: User,
    project: string,
    path: string,
    { text, replaces }: { text: string; replaces?: string | null },
  ): Promise<ProjectFile> {
    const row = {
      kind: kindOf(path, text),
      hash: hash("sha256", text).slice(0, 32),
      bytes: Buffer.byteLength(text),
      text: JSON.stringify(text),
      updated_at: Date.now(),
      updated_by: user.name,
    };
    return this.database.transaction().execute(async (transaction) => {
      // Writers also take turns on this row.
      await transaction
        .updateTable("alidade_projects")
        .set(user.role === "admin" ? { name: project } : { restricted: 1 })
        .where("name", "=", project)
        .execute();
      const current = transaction
        .selectFrom("alidade_files")
        .where((where) => where.and({ project, release: CURRENT }));
      const earlier = await current.select("hash").where("path", "=", path).executeTakeFirst();
      if (replaces !== undefined && replaces !== (earlier?.hash ?? null)) {
        conflict(
          "file-changed",
          replaces === null
            ? `There is already a file \`${path}\`.`
            : `\`${path}\` has changed since you read it. Read it again.`,
        );
      }
      const others = await current
        .select(({ fn }) => [fn.countAll().as("count"), fn.sum("bytes").as("bytes")])
        .where("path", "!=", path)
        .executeTakeFirstOrThrow();
      const { projectFiles, projectBytes } = this.limits;
      if (Number(others.count) >= projectFiles || Number(others.bytes) + row.bytes > projectBytes) {
        throw new Refusal(
          413,
          "project-too-large",
          `A project holds up to ${projectFiles} files and ${projectBytes} bytes.`,
        );
      }
      return transaction
        .insertInto("alidade_files")
        .values({ project, release: CURRENT, path, ...row })
        .onConflict((clash) => clash.columns(["project", "release", "path"]).doUpdateSet(row))
        .returning(FILE)
        .executeTakeFirstOrThrow();
    });
  }

  async remove(project: string, path: string): Promise<void> {
    const removed = await this.database
      .deleteFrom("alidade_files")
      .where((where) => where.and({ project, release: CURRENT, path }))
      .returning("path")
      .executeTakeFirst();
    if (!removed) notFound(`file \`${path}\``);
  }

  releases(project: string): Promise<Release[]> {
    return this.database
      .selectFrom("alidade_releases")
      .select(RELEASE)
      .where("project", "=", project)
      .orderBy("created_at", "desc")
      .execute();
  }

  release(
    user: User,
    project: string,
    { tag, notes }: Pick<Release, "tag" | "notes">,
    contents: Contents,
  ): Promise<Release> {
    return this.database.transaction().execute(async (transaction) => {
      const release = await transaction
        .insertInto("alidade_releases")
        .values({
          project,
          tag,
          notes,
          restricted: Number(contents.restricted),
          created_at: Date.now(),
          created_by: user.name,
        })
        .onConflict((clash) => clash.doNothing())
        .returning(RELEASE)
        .executeTakeFirst();
      if (!release) conflict("tag-taken", `There is already a release \`${tag}\`, and a release never changes.`);
      for (const { text, updatedAt, updatedBy, ...file } of contents.files) {
        await transaction
          .insertInto("alidade_files")
          .values({
            ...file,
            project,
            release: tag,
            text: JSON.stringify(text),
            updated_at: updatedAt,
            updated_by: updatedBy,
          })
          .execute();
      }
      return release;
    });
  }

  async #isRestricted(project: string, tag: string): Promise<boolean> {
    const query =
      tag === CURRENT
        ? this.database.selectFrom("alidade_projects").select("restricted").where("name", "=", project)
        : this.database
            .selectFrom("alidade_releases")
            .select("restricted")
            .where((where) => where.and({ project, tag }));
    const row =
      (await query.executeTakeFirst()) ?? notFound(tag === CURRENT ? `project \`${project}\`` : `release \`${tag}\``);
    return row.restricted === 1;
  }
}
