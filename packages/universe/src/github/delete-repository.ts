import { defineCleanup, type Trigger, z } from "@alidade/core";

import { retryArgs, withAttempts } from "../shared/action-retries.js";
import { clockOffset, type Creation, removeIfCreatedBy, requireTrigger } from "../shared/created-by-call.js";
import { type Network, readJson } from "../shared/http.js";
import {
  findRepository,
  getAll,
  GITHUB,
  NEEDS_TOKEN,
  readRepository,
  type Repository,
  type RepositoryName,
  repositoryPath,
  repositoryShape,
  request,
  splitName,
} from "./api.js";

interface Account {
  owner: string;
  isTokenHolder: boolean;
}

const textArgument = ({ arguments: args }: Trigger, name: string): string =>
  typeof args[name] === "string" ? args[name] : "";

/** GitHub puts a hyphen for whatever a name may not hold. */
const legalName = (name: string): string => name.replace(/[^\w.-]+/g, "-");

/** An account has at most one fork in a family of repositories, but its name may differ from the original's. */
async function findFork(network: Network, original: RepositoryName, account: Account): Promise<Repository | null> {
  const family = await readRepository(network, original);
  if (!family) return null;
  const isOfFamily = (found: Repository | null): boolean => found?.source?.id === (family.source ?? family).id;
  const namesake = await findRepository(network, { owner: account.owner, repo: family.name });
  if (isOfFamily(namesake)) return namesake;
  const list = account.isTokenHolder
    ? { path: "/user/repos", query: { affiliation: "owner", sort: "created" } }
    : { path: `/orgs/${encodeURIComponent(account.owner)}/repos`, query: { type: "forks", sort: "created" } };
  for (const { fork, full_name } of (await getAll(network, { ...list, shape: z.array(repositoryShape) })) ?? []) {
    // A list does not say what a fork is a fork of.
    const found = fork ? await readRepository(network, splitName(full_name)) : null;
    if (isOfFamily(found)) return found;
  }
  return null;
}

export const deleteRepository = defineCleanup({
  name: "delete_repository",
  server: "github",
  description: "Deletes the repository or fork that the call created. One that was there before the call is left.",
  args: z.object({
    repo: z.string().min(1).describe("The repository's name; for a fork, the original's."),
    owner: z.string().optional().describe("Its account; by default the call's `organization`, or the token's holder."),
    ...retryArgs,
  }),
  needs: NEEDS_TOKEN,
  verifiesTrigger: true,
  run(args, context) {
    const trigger = requireTrigger(context.trigger);
    return withAttempts(context, args, async (network) => {
      const reply = await request(network, { path: "/user" });
      const clockOffsetMs = clockOffset(reply);
      const { login } = readJson(GITHUB, reply.text, z.object({ login: z.string() }));
      const owner = args.owner || textArgument(trigger, "organization") || login;
      const account = { owner, isTokenHolder: owner.toLowerCase() === login.toLowerCase() };
      const found =
        trigger.tool === "fork_repository"
          ? await findFork(network, { owner: textArgument(trigger, "owner"), repo: args.repo }, account)
          : await findRepository(network, { owner, repo: legalName(args.repo) });
      if (!found) return `${owner} has no repository that the call could have created.`;
      const { full_name: name, created_at: createdAt } = found;
      const creation: Creation = { name, createdAt, resolutionMs: 1000, clockOffsetMs };
      return removeIfCreatedBy(trigger, creation, () =>
        request(network, { method: "DELETE", path: repositoryPath(splitName(name)), allow: [404] }),
      );
    });
  },
});
