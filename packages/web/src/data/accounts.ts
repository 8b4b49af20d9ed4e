import { hash, randomBytes } from "node:crypto";

import type { Store } from "@alidade/core";

import { name as userName } from "../contract/common.js";
import type { Role, Token, User } from "../contract/index.js";
import { conflict, notFound, Refusal } from "../refusals.js";
import { type Database, openTables, OPERATOR } from "./tables.js";

/** Who sent a request. */
export interface Caller extends User {
  /** Of the token that they sent. */
  expiresAt: number | null;
}

const USER = ["name", "role", "created_at as createdAt"] as const;
const TOKEN = ["id", "user_name as user", "label", "created_at as createdAt", "expires_at as expiresAt"] as const;

export function newSecret(): string {
  return `ald_${randomBytes(32).toString("base64url")}`;
}

/** A secret has 256 random bits, so a fast hash is as good as a slow one. */
export function hashOfSecret(secret: string): string {
  return hash("sha256", secret);
}

/** Users and their tokens. */
export class Accounts {
  readonly #database: Database;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(store: Store): Promise<Accounts> {
    return new Accounts(await openTables(store));
  }

  users(): Promise<User[]> {
    return this.#database.selectFrom("alidade_users").select(USER).orderBy("name").execute();
  }

  async user(name: string): Promise<User> {
    const found = await this.#database
      .selectFrom("alidade_users")
      .select(USER)
      .where("name", "=", name)
      .executeTakeFirst();
    return found ?? notFound(`user \`${name}\``);
  }

  async addUser(name: string, role: Role): Promise<User> {
    const [issue] = userName.safeParse(name).error?.issues ?? [];
    if (issue) throw new Refusal(400, "invalid-name", `\`${name}\` cannot be a user's name. ${issue.message}.`);
    const added = await this.#database
      .insertInto("alidade_users")
      .values({ name, role, created_at: Date.now() })
      .onConflict((clash) => clash.doNothing())
      .returning(USER)
      .executeTakeFirst();
    return added ?? conflict("name-taken", `There is already a user \`${name}\`.`);
  }

  async setRole(name: string, role: Role): Promise<User> {
    refuseOperator(name);
    await this.#database.updateTable("alidade_users").set({ role }).where("name", "=", name).execute();
    return this.user(name);
  }

  async removeUser(name: string): Promise<void> {
    refuseOperator(name);
    await this.user(name);
    await this.#database.deleteFrom("alidade_users").where("name", "=", name).execute();
  }

  /** Everyone's, unless a user is named. */
  tokens(user?: string): Promise<Token[]> {
    const all = this.#database.selectFrom("alidade_tokens").select(TOKEN).orderBy("created_at", "desc");
    return (user === undefined ? all : all.where("user_name", "=", user)).execute();
  }

  async createToken({
    user,
    label,
    expiresAt,
  }: Pick<Token, "user" | "label" | "expiresAt">): Promise<Token & { secret: string }> {
    await this.user(user);
    const secret = newSecret();
    const id = randomBytes(6).toString("hex");
    const token = await this.#database
      .insertInto("alidade_tokens")
      .values({ id, hash: hashOfSecret(secret), user_name: user, label, created_at: Date.now(), expires_at: expiresAt })
      .returning(TOKEN)
      .executeTakeFirstOrThrow();
    return { ...token, secret };
  }

  /** Anyone's, unless a user is named. */
  async revokeToken(id: string, user?: string): Promise<void> {
    const token = this.#database.deleteFrom("alidade_tokens").where("id", "=", id).returning("id");
    const revoked = await (user === undefined ? token : token.where("user_name", "=", user)).executeTakeFirst();
    if (!revoked) notFound(`token \`${id}\``);
  }

  async callerOf(secret: string): Promise<Caller | undefined> {
    const caller = await this.#database
      .selectFrom("alidade_tokens")
      .innerJoin("alidade_users", "name", "user_name")
      .select(["name", "role", "alidade_users.created_at as createdAt", "expires_at as expiresAt"])
      .where("hash", "=", hashOfSecret(secret))
      .executeTakeFirst();
    return caller && (caller.expiresAt ?? Infinity) > Date.now() ? caller : undefined;
  }
}

function refuseOperator(name: string): void {
  if (name === OPERATOR)
    conflict("built-in-user", `\`${OPERATOR}\` is the admin of the printed link, and cannot be changed or removed.`);
}
