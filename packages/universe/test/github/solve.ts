/** Leaves the stand-in as an agent would that did what a task's GitHub checks ask. `details` go to each repository. */
export function solveOnGitHub(github, checks, details) {
  const made = new Map();
  const own = ({ owner, repo }) => {
    const name = `${owner}/${repo}`;
    return made.get(name) ?? made.set(name, github.add(name, details)).get(name);
  };
  const outside = (name, details) => github.find(name) ?? github.add(name, details);
  const filesOf = (repository, branch) => (repository.branches[branch] ??= {});
  const write = (file, text) => (filesOf(own(file), file.branch)[file.path] = text);

  function include(file, parts) {
    const text = filesOf(own(file), file.branch)[file.path] ?? "";
    write(file, [text, ...parts.filter((part) => !text.includes(part))].join("\n").trim());
  }

  function original({ owner, repo, branch, path }) {
    return (filesOf(outside(`${owner}/${repo}`), branch)[path] ??= `# ${path} of ${repo}\n`);
  }

  function quietest({ repos }) {
    const counts = repos.map((name) => outside(name, { issues: Array(name.length).fill({}) }).issues.length);
    const index = counts.indexOf(Math.min(...counts));
    return { index, repo: repos[index].split("/")[1] };
  }

  function report(args) {
    const { search_repo_owner: owner, search_repo_name: part, issue_labels: labels, issue_state: state } = args;
    const { issues } = outside(`${owner}/${part}-tools`);
    issues.push({ labels, state }, { labels: ["other"], state: "closed" });
    const rows = github
      .names()
      .filter((name) => new RegExp(`^${owner}/.*${part}`, "i").test(name))
      .map((name) => [
        name,
        github
          .find(name)
          .issues.filter((issue) => (issue.state ?? "open") === state && labels.every((l) => issue.labels?.includes(l)))
          .length,
      ]);
    const csv = () => [args.csv_columns, ...rows].join("\n");
    write(args, args.file_type === "csv" ? csv() : JSON.stringify(Object.fromEntries(rows)));
  }

  const solvers = {
    check_repository: (query) => own(/(?<owner>[\w-]+)\/(?<repo>\S+)/.exec(query).groups),
    check_branches_exist: (args) => args.branches.forEach((branch) => filesOf(own(args), branch)),
    check_file_content: (args, value) => write(args, typeof value === "string" ? value : original(value)),
    file_content_include: (args, value) => include(args, [value].flat()),
    check_file_not_exist: own,
    check_pull_request: (args, value) => own(args).pulls.push({ base: args.base, head: args.head, ...value }),
    check_number_of_issues({ title, labels = [], state = "open", comment, comments = comment, ...name }) {
      const bodies = comments ? [comments.replace("[repo owner name]", name.owner)] : [];
      own(name).issues.push({ title, labels, state, comments: bodies });
    },
    check_file_content_and_issue_count: report,
    check_repository_with_fewest_issues: (args) => own({ ...args, ...quietest(args) }),
    check_file_content_with_fewest_issues(args) {
      const { index, repo } = quietest(args);
      include({ ...args, repo }, [args.file_content[index]]);
    },
  };
  for (const { op = "", op_args, value } of checks) if (op.startsWith("github.")) solvers[op.slice(7)](op_args, value);
  return [...made.values()];
}
