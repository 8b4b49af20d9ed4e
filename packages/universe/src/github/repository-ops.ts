import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { PASSED, wrong } from "../shared/answers.js";
import { fullName, type RepositoryName, splitName } from "./api.js";
import { needsRepository, repositoryKeys } from "./operands.js";
import { listBranches, listOpenPullRequests, repositoryExists } from "./reads.js";
import { needsToCreate } from "./require-absent.js";

/** `owner/name`, alone or in a search such as `repo:owner/name fork:true`. */
const NAME_IN_QUERY = /^(?:(?:.*\s)?repo:)?([^/:]+\/[^\s/]+)(?:\s|$)/;
const nameIn = (query: string): RepositoryName => splitName(NAME_IN_QUERY.exec(query)?.[1] ?? "");

export const noRepository = (name: RepositoryName): never => wrong(`There is no repository ${fullName(name)}.`);

export async function requireRepository(context: CheckContext, name: RepositoryName): Promise<void> {
  if (!(await repositoryExists(context, name))) noRepository(name);
}

export async function requireBranches(context: CheckContext, name: RepositoryName, wanted: string[]): Promise<void> {
  const branches = (await listBranches(context, name)) ?? noRepository(name);
  const missing = wanted.filter((branch) => !branches.includes(branch));
  if (missing.length) wrong(`${fullName(name)} has no branch ${missing.join(" or ")}.`);
}

const checkRepository = defineOp({
  name: "github.check_repository",
  description: "The repository that `op_args` names exists.",
  args: z.string().regex(NAME_IN_QUERY, "Write `owner/name`"),
  needs: (query, task) => needsToCreate([nameIn(query)], task),
  async run(_, context) {
    await requireRepository(context, nameIn(context.args));
    return PASSED;
  },
});

const checkBranchesExist = defineOp({
  name: "github.check_branches_exist",
  description: "The repository has every one of the branches.",
  args: z.object({
    ...repositoryKeys,
    branches: z.array(z.string()).min(1).describe("The branches that must exist."),
    path: z.string().optional().describe("Not used."),
  }),
  needs: needsRepository,
  async run(_, context) {
    await requireBranches(context, context.args, context.args.branches);
    return PASSED;
  },
});

const wordingKeys = {
  title: z.string().optional().describe("The pull request's exact title."),
  body: z.string().optional().describe("Its exact description."),
};

const checkPullRequest = defineOp({
  name: "github.check_pull_request",
  description: "A pull request from `head` to `base` is open, with the `title` and `body` in `value` or `op_args`.",
  expected: z.strictObject(wordingKeys).nullable(),
  args: z.object({
    ...repositoryKeys,
    base: z.string().min(1).describe("The branch to merge into."),
    head: z.string().min(1).describe("The branch to merge."),
    ...wordingKeys,
  }),
  needs: needsRepository,
  async run(_, context) {
    const { args, expected } = context;
    const { title, body } = { ...expected, ...args };
    const open = (await listOpenPullRequests(context, args)) ?? noRepository(args);
    // GitHub's own filter needs `owner:branch`, and ignores a bare name.
    const candidates = open.filter(({ head }) => head.ref === args.head.split(":").at(-1));
    const [first] = candidates;
    if (!first) return wrong(`${fullName(args)} has no open pull request from ${args.head} to ${args.base}.`);
    const fits = (text: string | null, wanted?: string): boolean =>
      wanted === undefined || (text ?? "").trim() === wanted.trim();
    if (candidates.some((pull) => fits(pull.title, title) && fits(pull.body, body))) return PASSED;
    return wrong(`The pull request has the title ${preview(first.title)} and the description ${preview(first.body)}.`);
  },
});

export const repositoryOps: readonly Op[] = [checkRepository, checkBranchesExist, checkPullRequest];
