import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";
import type { Needs, Task } from "@alidade/dsl/spec";

import { PASSED, wrong } from "../shared/answers.js";
import { checkDiffers } from "../shared/check-differs.js";
import { outage } from "../shared/http.js";
import { fullName, GITHUB, type RepositoryName, splitName } from "./api.js";
import { describeFile, requireFile, requireInFile } from "./file-ops.js";
import { fileName, issueState, needsRepository, pathKeys, repositoryKeys } from "./operands.js";
import { type IssueFilter, listComments, listIssues, searchRepositories, waitForWorkflows } from "./reads.js";
import { readCsvReport, readJsonReport } from "./report.js";
import { noRepository, requireRepository } from "./repository-ops.js";
import { needsToCreate } from "./require-absent.js";

const checkNumberOfIssues = defineOp({
  name: "github.check_number_of_issues",
  description: "Once the repository's workflows have finished, exactly `value` of its issues fit the description.",
  expected: z.int().nonnegative(),
  args: z.object({
    ...repositoryKeys,
    title: z.string().nullish().describe("The issue's exact title."),
    labels: z.array(z.string()).nullish().describe("Labels that it must all have."),
    state: issueState,
    comment: z.string().nullish().describe("One of its comments. `[repo owner name]` stands for `owner`."),
    comments: z.string().nullish().describe("The same as `comment`."),
  }),
  needs: needsRepository,
  async run(_, context) {
    const { args, expected } = context;
    const { title, state } = args;
    const labels = args.labels ?? [];
    const comment = (args.comment ?? args.comments)?.replaceAll("[repo owner name]", () => args.owner);
    await waitForWorkflows(context, args);
    let count = 0;
    for (const issue of (await listIssues(context, args, { state, labels })) ?? noRepository(args)) {
      if (title && issue.title !== title) continue;
      if (!labels.every((label) => issue.labels.some(({ name }) => name === label))) continue;
      if (!comment || (await listComments(context, args, issue.number))?.includes(comment)) count++;
    }
    if (count === expected) return PASSED;
    const wanted = Object.entries({ state, title, labels: labels.join(", "), comment }).filter(([, value]) => value);
    const description = wanted.map(([key, value]) => `${key} ${preview(value)}`).join(", ");
    return wrong(`Expected ${expected} issues in ${fullName(args)} with ${description}, but found ${count}.`);
  },
});

/** For a repository that the task is about. The agent is not to blame if it is gone. */
async function countIssues(context: CheckContext, name: string, filter: IssueFilter): Promise<number> {
  const issues = await listIssues(context, splitName(name), filter);
  if (issues) return issues.length;
  throw outage(GITHUB, `has no repository ${name}, whose issues the check counts.`, { retryable: false });
}

const checkReport = defineOp({
  name: "github.check_file_content_and_issue_count",
  description: "The file, CSV or JSON, gives the current number of issues of each repository that a search finds.",
  args: fileName
    .extend({
      search_repo_owner: z.string().min(1).describe("The account whose repositories are searched."),
      search_repo_name: z.string().min(1).describe("What their names must contain."),
      issue_state: issueState,
      issue_labels: z.array(z.string()).default([]).describe("Labels that an issue must all have to count."),
      file_type: z.enum(["csv", "json"]).describe("The file's format."),
      csv_columns: z.tuple([z.string(), z.string()]).optional().describe("The columns of the name and of the count."),
    })
    .refine(({ file_type, csv_columns }) => file_type !== "csv" || csv_columns, "A CSV file needs `csv_columns`"),
  needs: needsRepository,
  lint({ args, question = "" }) {
    if (args.issue_labels.length || !/\bno labels?\b|\bunlabell?ed\b/i.test(question)) return [];
    const message = "The question asks for issues with no label, but an empty `issue_labels` counts every issue.";
    return [checkDiffers(message, ["op_args", "issue_labels"])];
  },
  async run(_, context) {
    const { args } = context;
    const text = await requireFile(context, args);
    const columns = args.file_type === "csv" ? args.csv_columns : undefined;
    const report = columns ? await readCsvReport(text, columns) : readJsonReport(text);
    const names = await searchRepositories(context, `user:${args.search_repo_owner} ${args.search_repo_name} in:name`);
    if (!names) throw outage(GITHUB, "offers no search of repositories.", { retryable: false });
    const extra = [...report.keys()].find((name) => !names.includes(name));
    if (extra !== undefined) wrong(`${describeFile(args)} lists ${preview(extra)}, which the search does not find.`);
    const missing = names.find((name) => !report.has(name));
    if (missing) wrong(`${describeFile(args)} leaves out ${missing}.`);
    for (const name of names) {
      const count = await countIssues(context, name, { state: args.issue_state, labels: args.issue_labels });
      const given = report.get(name);
      if (given !== count) wrong(`${describeFile(args)} gives ${preview(given)} for ${name}, which has ${count}.`);
    }
    return PASSED;
  },
});

const contest = z.object({
  owner: z.string().min(1).describe("The account that must hold the fork."),
  repos: z
    .array(z.string().regex(/^[^/]+\/[^/]+$/, "Write `owner/name`"))
    .min(1)
    .describe("The repositories to compare. The earliest wins a tie."),
  issue_state: issueState,
});

type Contest = z.infer<typeof contest>;

const forksOf = ({ owner, repos }: Contest): RepositoryName[] => repos.map((name) => ({ ...splitName(name), owner }));
const needsForks = (args: Contest, task: Pick<Task, "cleanups">): Needs => needsToCreate(forksOf(args), task);

async function requireWinnersFork(
  context: CheckContext,
  args: Contest,
): Promise<{ index: number; fork: RepositoryName }> {
  const counts = await Promise.all(args.repos.map((name) => countIssues(context, name, { state: args.issue_state })));
  const index = counts.indexOf(Math.min(...counts));
  const fork = forksOf(args)[index]!;
  await requireRepository(context, fork);
  return { index, fork };
}

const checkForkWithFewestIssues = defineOp({
  name: "github.check_repository_with_fewest_issues",
  description: "`owner` has a repository named as the one of `repos` that has the fewest issues.",
  args: contest,
  needs: needsForks,
  async run(_, context) {
    await requireWinnersFork(context, context.args);
    return PASSED;
  },
});

const checkFileWithFewestIssues = defineOp({
  name: "github.check_file_content_with_fewest_issues",
  description: "The fork of the one of `repos` that has the fewest issues has a file with the matching text.",
  args: contest
    .extend({ ...pathKeys, file_content: z.array(z.string()).describe("The text for each of `repos`, in order.") })
    .refine(({ repos, file_content }) => repos.length === file_content.length, {
      error: "Give one text for each of `repos`",
      path: ["file_content"],
    }),
  needs: needsForks,
  async run(_, context) {
    const { path, branch, file_content } = context.args;
    const { index, fork } = await requireWinnersFork(context, context.args);
    await requireInFile(context, { ...fork, path, branch }, [file_content[index]!]);
    return PASSED;
  },
});

export const issueOps: readonly Op[] = [
  checkNumberOfIssues,
  checkReport,
  checkForkWithFewestIssues,
  checkFileWithFewestIssues,
];
