import { stringifyJson } from "../../index.js";
import { isRecord } from "../../value.js";
import { type Context, noteAllowedTools } from "../context.js";
import type { Task } from "../program.js";
import type { ServerUse } from "../server-use.js";
import type { Site } from "../source/site.js";
import { isMcpMarkName } from "../unsupported.js";
import { readAnswerSchema } from "../values/answer-schema.js";
import { conform } from "../values/conform.js";
import { expandAt } from "../values/expand.js";
import { validate } from "../values/read.js";
import { shapeOf } from "../values/shape.js";
import { readCleanup, readPrepare } from "./actions.js";
import { isEmptyFormat, readCheck, typeOfAnswer } from "./checks.js";
import { tryExamples } from "./examples.js";
import type { TaskSource } from "./task-file.js";
import { serverUsesSchema, taskFileSchema } from "./task-schemas.js";

/** Checks one task, and gives it unless it has mistakes. `path` opens its id. */
export async function compileTask(source: TaskSource, path: string, context: Context): Promise<Task | undefined> {
  const { site } = source;
  if (context.workspace.isFull) return undefined;
  if (!isRecord(site.value) || ("kind" in site.value && "spec" in site.value && !("question" in site.value))) {
    site.error("not-a-task", "A task is a mapping with a `question` and `evaluators`.");
    return undefined;
  }
  try {
    const { errorCount } = context.workspace;
    const task = readTask(source, path, context);
    if (context.workspace.errorCount > errorCount) return undefined;
    const canTry = !context.isCatalogIncomplete && task.variables.every(({ isSet }) => isSet);
    if (canTry && site.value.examples) await tryExamples(site.at("examples"), task, context);
    return task;
  } catch (error) {
    site.error("plugin-failed", `A plugin threw while this task was checked: ${String(error)}`);
    return undefined;
  }
}

function readTask({ site, suffix, location }: TaskSource, path: string, context: Context): Task {
  const { host } = context.workspace;
  const { value, excused } = conform(site, shapeOf(taskFileSchema), context, { expansion: "none" });
  const written = validate(site, value, taskFileSchema, excused);
  const listed = (key: string): Site[] => (Array.isArray(site.at(key).value) ? site.at(key).items : []);
  const format = site.at("output_format").value ?? "";
  const outputSchema = readAnswerSchema(site.at("output_schema"));

  const expansion = written?.literal ? "none" : "task";
  const question = expandAt(site.at("question"), written?.question ?? "", expansion, context);
  const answer = typeOfAnswer(format, outputSchema);
  const earlier: Task["checks"][number][] = [];
  const checks = listed("evaluators").flatMap((check) => {
    const reading = readCheck(check, { question: question.text, answer, earlier }, expansion, context);
    if (reading) earlier.push(reading.check);
    return reading ?? [];
  });
  if (site.at("evaluators").items.length === 0) {
    site
      .at("evaluators")
      .error("no-checks", "This task has no check, so any answer would pass. List one under `evaluators`.");
  }
  const prepares = listed("prepares").map((prepare) => readPrepare(prepare, context));
  // Such a task has been reported as unsupported, and its servers are no further mistake.
  const isMcpMark = !prepares[0] && isMcpMarkName(String(site.below(["prepares", 0, "prepare_func"]).value));
  const servers =
    written?.use_specified_server && !isMcpMark ? readServers(site.at("mcp_servers"), context) : undefined;

  return {
    id: path + suffix,
    directory: host.folderOf(site.document.file.path),
    category: written?.category ?? "",
    question: question.text,
    ...(!isEmptyFormat(format) && {
      outputFormat: isRecord(format) || typeof format === "string" ? format : stringifyJson(format, 2),
    }),
    ...(outputSchema && { outputSchema }),
    ...(servers && { servers }),
    checks: checks.map(({ check }) => check),
    prepares: prepares.filter((prepare) => prepare !== undefined),
    cleanups: listed("cleanups").flatMap((cleanup) => readCleanup(cleanup, context) ?? []),
    variables: [...question.variables, ...checks.flatMap(({ variables }) => variables)],
    location,
  };
}

function readServers(site: Site, context: Context): ServerUse[] | undefined {
  const { value, excused, references } = conform(site, shapeOf(serverUsesSchema), context, { expansion: "none" });
  for (const reference of references) context.references.push(reference);
  const uses = validate(site, value ?? [], serverUsesSchema, excused);
  noteAllowedTools(site, uses ?? [], context);
  return uses;
}
