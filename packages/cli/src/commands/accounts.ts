import { Argument, type Command, Option } from "commander";

import { age, type JsonFlag, jsonOption, type StoreFlag, storeOption } from "../options.js";

const ROLES = ["viewer", "member", "admin"] as const;

export type Role = (typeof ROLES)[number];
export interface AccountFlags extends JsonFlag, StoreFlag {}

export interface TokenFlags extends AccountFlags {
  label?: string;
  /** Milliseconds. */
  expires?: number;
}

const actions = (): Promise<typeof import("../actions/accounts.js")> => import("../actions/accounts.js");

function group(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(storeOption())
    .addOption(jsonOption())
    .configureHelp({ showGlobalOptions: true });
}

export function declareUsers(program: Command): void {
  const users = group(program, "users", "list the users of `serve`, or change them");
  users.action(async () => (await actions()).listUsers(users.opts()));
  users
    .command("add")
    .description("add a user")
    .argument("<name>")
    .addOption(new Option("--role <role>", "what they may do").choices(ROLES).default("viewer"))
    .action(async (name: string, { role }: { role: Role }) => (await actions()).addUser(name, role, users.opts()));
  users
    .command("role")
    .description("change a user's role")
    .argument("<name>")
    .addArgument(new Argument("<role>").choices(ROLES))
    .action(async (name: string, role: Role) => (await actions()).setRole(name, role, users.opts()));
  users
    .command("remove")
    .description("remove a user, with their tokens and access")
    .argument("<name>")
    .action(async (name: string) => (await actions()).removeUser(name, users.opts()));
}

export function declareTokens(program: Command): void {
  const tokens = group(program, "tokens", "list the tokens of `serve`, or make or revoke one");
  tokens.action(async () => (await actions()).listTokens(tokens.opts()));
  tokens
    .command("create")
    .description("make a token, and print it this once")
    .argument("<user>")
    .option("--label <text>", "what it is for")
    .option("--expires <age>", "how long it lasts, such as 12h, 30d or 2w (default: until it is revoked)", age)
    .action(async (user: string, _flags: unknown, command: Command) =>
      (await actions()).createToken(user, command.optsWithGlobals<TokenFlags>()),
    );
  tokens
    .command("revoke")
    .description("revoke a token")
    .argument("<id>", "as `alidade tokens` lists it")
    .action(async (id: string) => (await actions()).revokeToken(id, tokens.opts()));
}
