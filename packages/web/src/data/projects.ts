import type { Project, ProjectRole, User } from "../contract/index.js";
import { conflict, forbid, notFound } from "../refusals.js";
import type { Database } from "./tables.js";

const RANKS: readonly ProjectRole[] = ["viewer", "member", "owner"];

export function reaches(role: ProjectRole, needed: ProjectRole): boolean {
  return RANKS.indexOf(role) >= RANKS.indexOf(needed);
}

/** Projects, and who may do what in each. */
export class Projects {
  constructor(private readonly database: Database) {}

  /** An admin owns every project, and a viewer only views, whatever they were granted. */
  async visibleTo(user: User, name?: string): Promise<Project[]> {
    const rows = await this.database
      .selectFrom("alidade_projects")
      .leftJoin("alidade_grants", (join) => join.onRef("project", "=", "name").on("user_name", "=", user.name))
      .select(["name", "description", "restricted", "created_at as createdAt", "role"])
      .$if(name !== undefined, (query) => query.where("name", "=", name ?? ""))
      .orderBy("name")
      .execute();
    return rows.flatMap(({ role: granted, restricted, ...project }) => {
      const role = user.role === "admin" ? "owner" : granted && user.role === "viewer" ? "viewer" : granted;
      return role ? [{ ...project, restricted: restricted === 1, role }] : [];
    });
  }

  /** Throws unless `user` has at least that role in it. */
  async open(user: User, name: string, needed: ProjectRole): Promise<Project> {
    const [project = notFound(`project \`${name}\``)] = await this.visibleTo(user, name);
    if (!reaches(project.role, needed))
      forbid(`This needs the role ${needed} in \`${name}\`, and yours is ${project.role}.`);
    return project;
  }

  async create(user: User, name: string, description: string): Promise<void> {
    await this.database.transaction().execute(async (transaction) => {
      const created = await transaction
        .insertInto("alidade_projects")
        .values({ name, description, restricted: Number(user.role !== "admin"), created_at: Date.now() })
        .onConflict((clash) => clash.doNothing())
        .returning("name")
        .executeTakeFirst();
      if (!created) conflict("name-taken", `The name \`${name}\` is taken.`);
      await transaction
        .insertInto("alidade_grants")
        .values({ project: name, user_name: user.name, role: "owner" })
        .execute();
    });
  }

  async update(
    name: string,
    { description, restricted }: { description?: string; restricted?: boolean },
  ): Promise<void> {
    await this.database
      .updateTable("alidade_projects")
      .set({ name, description, restricted: restricted === undefined ? undefined : Number(restricted) })
      .where("name", "=", name)
      .execute();
  }

  async remove(name: string): Promise<void> {
    await this.database.deleteFrom("alidade_projects").where("name", "=", name).execute();
  }

  grants(project: string): Promise<{ user: string; role: ProjectRole }[]> {
    return this.database
      .selectFrom("alidade_grants")
      .select(["user_name as user", "role"])
      .where("project", "=", project)
      .orderBy("user_name")
      .execute();
  }

  async grant(project: string, user: string, role: ProjectRole): Promise<void> {
    await this.database
      .insertInto("alidade_grants")
      .values({ project, user_name: user, role })
      .onConflict((clash) => clash.columns(["user_name", "project"]).doUpdateSet({ role }))
      .execute();
  }

  async revoke(project: string, user: string): Promise<void> {
    await this.database
      .deleteFrom("alidade_grants")
      .where("project", "=", project)
      .where("user_name", "=", user)
      .execute();
  }
}
