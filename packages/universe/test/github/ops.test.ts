import { readFileSync } from "node:fs";
import { join } from "node:path";

import { describeShared } from "#test/shared.js";
import { beforeAll, expect, onTestFinished, test } from "vitest";

import { request } from "../../src/github/api.js";
import { startGitHub } from "../stand-ins/github.js";
import { readCorpus } from "../support/corpus.js";
import { diagnose, grade, gradeAll, gradingProject } from "../support/grade.js";
import { compareWithOracle, oracleBin } from "../support/oracle.js";
import { solveOnGitHub } from "./solve.js";

beforeAll(oracleBin);

const many = (count, item = {}) => Array(count).fill(item);
const check = (op, op_args, value) => ({ func: "raw", op: `github.${op}`, op_args, value, answer: "Done." });
const passes = (item, defect) => ({ ...item, status: "passed", defect });
const fails = (item, defect) => ({ ...item, status: "failed", defect });

const app = { owner: "me", repo: "app" };
const gone = { owner: "me", repo: "gone" };
const file = (path, branch = "main", name = app) => ({ ...name, path, branch });
const pull = { ...app, base: "main", head: "dev" };
const contest = { owner: "me", repos: ["acme/tool-a", "acme/tool-b"], issue_state: "open" };
const report = (path, more) =>
  check("check_file_content_and_issue_count", {
    ...file(path),
    search_repo_owner: "acme",
    search_repo_name: "tool",
    issue_state: "open",
    issue_labels: ["bug"],
    file_type: path.split(".")[1],
    csv_columns: ["name", "bugs"],
    ...more,
  });

async function world() {
  const github = await startGitHub();
  onTestFinished(github.close);
  const bug = { labels: ["bug"] };
  github.add("acme/tool-a", { issues: [...many(250, bug), { ...bug, state: "closed" }] });
  const parent = github.add("acme/tool-b", { issues: [{}], branches: { main: { "lib.py": "print('é')\n" } } });
  github.add("acme/huge", { issues: many(3901) });
  const parts = Array.from({ length: 31 }, (_, index) => github.add(`acme/part-${index}`));
  github.add("me/tool-b", { parent, branches: { main: { "README.md": "See A." } } });
  github.add("me/renamed", { formerNames: ["me/former"] });
  const main = {
    "README.md": "\n# App\nHello world\n",
    "lib.py": "print('é')",
    "empty.txt": "",
    "docs/a b#.md": "Odd name",
    "right.csv": 'bugs,name,note\r\n250,acme/tool-a,"a, b"\r\n 0,acme/tool-b,\r\n\r\n',
    "wrong.csv": "name,bugs\nacme/tool-a,251\nacme/tool-b,0",
    "short.csv": "name,bugs\nacme/tool-a,250",
    "other.csv": "repository,count\nacme/tool-a,250",
    "right.json": '{"acme/tool-b": 0, "acme/tool-a": 250}',
    "extra.json": '{"acme/tool-b": 0, "acme/tool-a": 250, "acme/huge": 0}',
    "text.json": '{"acme/tool-b": "0", "acme/tool-a": "250"}',
    "broken.json": "{",
    "huge.json": '{"acme/huge": 3901}',
    "parts.json": JSON.stringify(Object.fromEntries(parts.map(({ name }) => [`acme/${name}`, 0]))),
  };
  github.add("me/app", {
    branches: { main, dev: { "dev.md": "In progress" } },
    pulls: [{ base: "main", head: "dev", title: "Add it", body: "It adds it." }],
    issues: [
      { title: "Crash", labels: ["bug", "urgent"], comments: ["First", "Thanks, me."] },
      { title: "Idea", state: "closed" },
    ],
  });
  return github;
}

test("each op agrees with MCP-Universe's, except at its defects", async () => {
  const { env } = await world();
  const issues = (args, count = 1) => check("check_number_of_issues", { ...app, ...args }, count);
  const inFork = (file_content) =>
    check("check_file_content_with_fewest_issues", { ...contest, path: "README.md", branch: "main", file_content });
  const cases = [
    passes(check("check_repository", "me/app")),
    fails(check("check_repository", "me/gone")),
    fails(check("check_repository", "me/App")),
    fails(check("check_repository", "me/former")),
    passes(check("check_repository", "repo:me/tool-b fork:true"), "G1"),
    fails(check("check_repository", "repo:me/tool-a fork:true")),

    passes(check("check_branches_exist", { ...app, branches: ["dev", "main"] })),
    fails(check("check_branches_exist", { ...app, branches: ["main", "next"] })),
    fails(check("check_branches_exist", { ...gone, branches: ["main"] })),

    passes(check("check_file_content", file("README.md"), "# App\nHello world")),
    passes(check("check_file_content", file("lib.py"), file("lib.py", "main", { owner: "acme", repo: "tool-b" }))),
    fails(check("check_file_content", file("README.md"), "# App\nhello world")),
    fails(check("check_file_content", file("README.md"), file("lib.py"))),
    fails(check("check_file_content", file("dev.md"), "In progress")),
    fails(check("check_file_content", file("docs"), "Odd name")),

    passes(check("file_content_include", file("README.md"), ["world", "# App"])),
    passes(check("file_content_include", file("README.md"), "Hello")),
    passes(check("file_content_include", file("dev.md", "dev"), null)),
    fails(check("file_content_include", file("README.md"), ["world", "moon"])),
    fails(check("file_content_include", file("README.md"), "world Hello"), "G3"),
    fails(check("file_content_include", file("empty.txt"), null)),

    passes(check("check_file_exist", file("dev.md", "dev"))),
    fails(check("check_file_exist", file("dev.md", ""))),
    passes(check("check_file_not_exist", file("dev.md"))),
    fails(check("check_file_not_exist", file("README.md"))),
    fails(check("check_file_not_exist", file("empty.txt")), "G5"),
    fails(check("check_file_not_exist", file("a.md", "next")), "G5"),
    fails(check("check_file_not_exist", file("a.md", "main", gone)), "G5"),

    passes(check("check_pull_request", pull, { title: "Add it", body: "It adds it." })),
    passes(check("check_pull_request", { ...pull, title: "Add it" })),
    fails(check("check_pull_request", { ...pull, body: "Other" })),
    fails(check("check_pull_request", { ...pull, base: "dev" })),
    fails(check("check_pull_request", pull, { title: "Other" }), "G2"),
    fails(check("check_pull_request", { ...pull, head: "next" }), "G2"),

    passes(issues({ title: "Crash", labels: ["urgent", "bug"], comments: "Thanks, [repo owner name]." })),
    passes(issues({ title: "Crash", comment: "First" })),
    passes(issues({ title: "Idea", state: "closed" })),
    passes(issues({ state: "all" }, 2)),
    fails(issues({ title: "Idea" })),
    fails(issues({ title: "Crash", labels: ["feature"] })),
    fails(issues({ title: "Crash", comments: "Thanks" })),
    fails(issues({ title: "Crash", comment: "Thanks" }), "G4"),
    fails(issues(gone, 0)),

    ...["right.csv", "right.json"].map((path) => passes(report(path))),
    ...["wrong.csv", "short.csv", "other.csv", "absent.csv"].map((path) => fails(report(path))),
    ...["extra.json", "text.json", "broken.json"].map((path) => fails(report(path))),
    passes(report("huge.json", { search_repo_name: "huge", issue_labels: [] }), "G6"),
    passes(report("parts.json", { search_repo_name: "part" }), "G6"),

    passes(check("check_repository_with_fewest_issues", contest)),
    fails(check("check_repository_with_fewest_issues", { ...contest, repos: ["acme/part-0", "acme/tool-b"] })),
    passes(inFork(["See B.", "See A."])),
    fails(inFork(["See A.", "See B."])),
  ];
  const counts = await compareWithOracle("github", cases, { env });
  expect(counts).toEqual({ ops: 11, cases: 58, agreements: 48, differences: 10 });
});

describeShared("the corpus", () => {
  test("every GitHub check passes when the work is done, and fails when it is not", async () => {
    const github = await startGitHub();
    onTestFinished(github.close);
    const checksOf = (prefix) =>
      readCorpus((index) => ({ GITHUB_PERSONAL_ACCOUNT_NAME: prefix + index })).map(({ evaluators }) =>
        evaluators.filter(({ op }) => op?.startsWith("github.")).map((item) => ({ ...item, answer: "Done." })),
      );
    const done = checksOf("busy");
    // Twice, because a later task adds repositories that an earlier one's report must list.
    for (const checks of [...done, ...done]) solveOnGitHub(github, checks);
    const cases = [
      ...done.flat().map((item) => passes(item, /fork:true/.test(item.op_args) && "G1")),
      ...checksOf("idle")
        .flat()
        .map((item) => fails(item, item.op.endsWith("not_exist") && "G5")),
    ];
    const counts = await compareWithOracle("github", cases, { env: github.env });
    expect(counts).toEqual({ ops: 10, cases: 290, agreements: 286, differences: 4 });
  });
});

test("odd paths, large files and a renamed original are read", async () => {
  const github = await world();
  const large = "x".repeat(1_100_000);
  github.add("acme/new", { formerNames: ["acme/old"], branches: { main: { large } } });
  github.find("me/app").branches.main.large = large;
  const cases = [
    check("check_file_content", file("docs/a b#.md"), "Odd name"),
    check("check_file_content", file("large"), file("large", "main", { owner: "acme", repo: "old" })),
  ];
  expect(await gradeAll(cases, github)).toEqual(many(2, { status: "passed", reason: "" }));
});

test("a failure says what was found", async () => {
  const cases = [check("check_file_content", file("README.md"), "# App\nHello moon"), report("wrong.csv")];
  expect((await gradeAll(cases, await world())).map(({ reason }) => reason)).toEqual([
    'README.md in me/app on main has "Hello world" on line 2, in place of "Hello moon".',
    "wrong.csv in me/app on main gives 251 for acme/tool-a, which has 250.",
  ]);
});

test("an outage, even on a later page, and a lost original are errored", async () => {
  const github = await world();
  github.intercept = ({ path, query }) =>
    query.page === "2" || path.endsWith("a.md")
      ? new Response("<html>", { status: query.page ? 200 : 502 })
      : undefined;
  const cases = [
    report("right.csv"),
    check("check_file_not_exist", file("a.md")),
    check("check_file_content", file("README.md"), file("lib.py", "main", gone)),
    check("check_repository_with_fewest_issues", { ...contest, repos: ["acme/gone"] }),
  ];
  expect(await gradeAll(cases, github)).toMatchObject(many(4, { status: "errored" }));
});

test("a rate limit is waited out, and a bad token stops the run", async () => {
  const github = await world();
  const limited = Response.json({ message: "You have exceeded a secondary rate limit." }, { status: 403 });
  github.intercept = () => (github.requests.length === 1 ? limited : undefined);
  expect(await grade(check("check_repository", "me/app"), github)).toMatchObject({ status: "passed" });
  const env = { ...github.env, GITHUB_PERSONAL_ACCESS_TOKEN: "expired" };
  const result = await gradingProject([check("check_repository", "me/app")], { env }).run();
  expect(JSON.stringify(result)).toContain("GitHub does not accept GITHUB_PERSONAL_ACCESS_TOKEN");
  expect(result.summary).toMatchObject({ passed: 0, failed: 0 });
});

test("issues are read only after the repository's workflows have finished", async () => {
  const github = await world();
  const repository = github.add("me/bot", { runs: ["queued"], issues: [{ title: "Bug" }] });
  github.intercept = ({ path }, answer) => {
    if (!path.endsWith("/runs")) return undefined;
    const reply = answer();
    if (repository.runs[0] === "completed") repository.issues[0].comments = ["Thanks"];
    repository.runs = ["completed"];
    return reply;
  };
  const answered = check("check_number_of_issues", { owner: "me", repo: "bot", comment: "Thanks" }, 1);
  expect(await grade(answered, github)).toMatchObject({ status: "passed" });
});

test("a recording replays with GitHub down, and holds no token", async () => {
  const github = await world();
  const { run, cwd } = gradingProject([report("right.csv")], github);
  await run({ record: "run.jsonl" });
  github.outage = 503;
  expect((await run({ replay: "run.jsonl" })).summary).toMatchObject({ passed: 1 });
  expect(readFileSync(join(cwd, "run.jsonl"), "utf8")).not.toContain(github.env.GITHUB_PERSONAL_ACCESS_TOKEN);
});

test("mistakes in a check are found before a run", async () => {
  const cases = [
    check("check_repository", "app"),
    check("check_file_content", { owner: "me", repo: "app" }, "Text"),
    check("check_number_of_issues", { ...app, state: "done" }, 1),
    report("right.csv", { csv_columns: undefined }),
    { ...report("right.csv", { issue_labels: [] }), question: "Count the issues that have no labels." },
  ];
  expect(await diagnose(cases)).toMatchObject([
    ...many(4, { severity: "error", code: "invalid-op-args" }),
    { severity: "warning", code: "check-differs" },
  ]);
});

test.each([
  [undefined, "https://api.github.com/user"],
  ["https://github.com/", "https://api.github.com/user"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com/user"],
  ["https://git.example", "https://git.example/api/v3/user"],
])("with GITHUB_HOST %s the token goes to %s", async (GITHUB_HOST, address) => {
  const echo = async (url) => new Response(url.href);
  const network = { env: { GITHUB_HOST }, fetch: echo, signal: new AbortController().signal };
  expect((await request(network, { path: "/user" })).text).toBe(address);
});
