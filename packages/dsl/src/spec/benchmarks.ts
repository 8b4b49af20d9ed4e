import { isRecord } from "../value.js";
import type { Context } from "./context.js";
import { benchmarkSchema } from "./document-schemas.js";
import type { Benchmark, Task } from "./program.js";
import type { Site } from "./source/site.js";
import { compileTask } from "./tasks/task.js";
import { numbered, readTaskFile, type TaskSource } from "./tasks/task-file.js";
import { TaskFinder } from "./tasks/task-paths.js";
import { expandAt } from "./values/expand.js";
import { read } from "./values/read.js";

export async function compileBenchmarks(
  sites: readonly Site[],
  main: string | undefined,
  context: Context,
): Promise<Benchmark[]> {
  const benchmarks: Benchmark[] = [];
  for (const [index, site] of sites.entries()) {
    const { value: written, variables, references, excused } = read(site, benchmarkSchema, context);
    for (const reference of references) context.references.push(reference);
    const tasks = await compileTasks(site.at("tasks"), context);
    if (!written) continue;

    const stem = fileNameOf(site).replace(/\.[^.]+$/, "");
    const name = written.name ?? (sites.length > 1 ? `${stem}-${index + 1}` : stem);
    if (benchmarks.some((other) => other.name === name)) {
      site.at("name").error("duplicate-name", `Another benchmark is already named \`${name}\`.`);
    }
    const agents = [...new Set([written.agent ?? main ?? []].flat())];
    if (
      agents.length === 0 &&
      (site.at("agent").value ?? null) === null &&
      !excused.some(({ key }) => key === "agent")
    ) {
      site.at("agent").error("missing-key", "`agent` is missing. It names the agent or workflow to score.");
    }
    if (site.at("tasks").items.length === 0 && !excused.some(({ key }) => key === "tasks")) {
      site.at("tasks").error("no-tasks", "This benchmark has no tasks. List their files or globs under `tasks`.");
    }
    const unjudged = tasks.find(({ checks }) => checks.some(({ op, llms }) => op === "judge" && !llms));
    if (unjudged && written.judge === undefined) {
      const message = `A \`judge\` check in ${unjudged.id} names no llm. Set \`judge\` here, or run with --judge.`;
      site.warn("no-judge", message, "key");
    }
    benchmarks.push({
      name,
      description: written.description,
      agents,
      // A run asks each task for its unset variables, and the benchmark's own concern them all.
      tasks:
        variables.length > 0 ? tasks.map((task) => ({ ...task, variables: [...variables, ...task.variables] })) : tasks,
      repeat: written.repeat,
      ...(written.judge !== undefined && { judge: written.judge }),
      ...(written.time_limit !== undefined && { timeLimit: written.time_limit }),
      ...(written.token_limit !== undefined && { tokenLimit: written.token_limit }),
      location: site.locate("key"),
    });
  }
  return benchmarks;
}

function fileNameOf(site: Site): string {
  return site.document.file.name.replace(/^.*[\\/]/, "");
}

async function compileTasks(site: Site, context: Context): Promise<Task[]> {
  const finder = new TaskFinder(context);
  const listed = new Map<string, Site>();
  const tasks: Task[] = [];
  const add = async (sources: Iterable<TaskSource>, path: string): Promise<void> => {
    for (const source of sources) {
      const task = await compileTask(source, path, context);
      if (task) tasks.push(task);
    }
  };

  const inline = new Map(numbered(site.items.filter(({ value }) => isRecord(value))).map((one) => [one.site.key, one]));
  for (const entry of site.items) {
    const source = inline.get(entry.key);
    if (source) {
      await add([source], fileNameOf(site));
      continue;
    }
    const written = readPath(entry, context);
    for (const { id, path } of written === undefined ? [] : finder.find(entry, written)) {
      if (listed.get(path)?.value === entry.value) {
        entry.warn(
          "duplicate-task",
          `\`${written}\` is listed twice, and runs once. \`repeat\` runs tasks several times.`,
        );
      }
      if (listed.has(path)) continue;
      listed.set(path, entry);
      if (context.readsTaskFile?.(path) === false) continue;
      const file = context.workspace.open(path);
      if (file) await add(readTaskFile(file), id);
    }
  }
  finder.reportMissing();
  return tasks;
}

function readPath(entry: Site, context: Context): string | undefined {
  if (typeof entry.value !== "string") {
    entry.error("wrong-type", `\`${entry.label}\` must be a path, a glob or a task.`);
    return undefined;
  }
  const { text, variables } = expandAt(entry, entry.value, "launch", context);
  const unset = variables.find(({ isSet }) => !isSet);
  if (unset) entry.error("missing-file", `These tasks cannot be found until the variable \`${unset.name}\` is set.`);
  return unset ? undefined : text;
}
