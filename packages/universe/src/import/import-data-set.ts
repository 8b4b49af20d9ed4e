import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

import { invalidInput } from "@alidade/core";

import type { DataSet, Question, Selection } from "./data-set.js";
import { publish, refuseIfTaken } from "./destination.js";
import { type ImportContext, type ImportOptions, type ImportResult, Job } from "./job.js";

const RESEARCH_SERVERS = ["serper-search", "jina-scrape-llm-summary"];
const KEEP_OUT_OF_GIT = "# The data set's authors ask that its questions and answers are not published.\n*\n";

function taskOf({ question, answer, category, id, servers = [] }: Question, names: readonly string[]): object {
  const usual = names.filter((name) => !servers.some((server) => server.name === name)).map((name) => ({ name }));
  return {
    id,
    category: category || "general",
    question,
    literal: true,
    output_format: { answer: "[Your answer]" },
    use_specified_server: true,
    mcp_servers: [...usual, ...servers],
    evaluators: [{ func: "raw", op: "deepresearch.hle_llm_as_a_judge", op_args: { question, correct_answer: answer } }],
  };
}

function write(folder: string, { stem, questions, files }: Selection, servers: readonly string[]): void {
  writeFileSync(join(folder, ".gitignore"), KEEP_OUT_OF_GIT);
  questions.forEach((question, index) => {
    const name = `${stem}_${String(index + 1).padStart(4, "0")}.json`;
    writeFileSync(join(folder, name), `${JSON.stringify(taskOf(question, servers), null, 2)}\n`);
  });
  for (const [name, from] of files ?? []) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    copyFileSync(from, join(folder, name));
  }
}

/** Writes one file for each task, under the names that MCP-Universe's specs list. */
export async function importDataSet(
  dataSet: DataSet,
  options: ImportOptions,
  context: ImportContext,
): Promise<ImportResult> {
  const { out = `deepresearch/${dataSet.folder(options)}`, servers = RESEARCH_SERVERS } = options;
  const destination = resolve(context.cwd, out);
  refuseIfTaken(out, destination, "folder");
  const scratch = await mkdtemp(join(tmpdir(), "alidade-import-"));
  try {
    const selection = await dataSet.select(new Job(options, context, destination, scratch));
    const { questions, notes } = selection;
    const leftOut = selection.leftOut?.filter(({ ids }) => ids.length > 0) ?? [];
    if (questions.length === 0) {
      const reasons = leftOut.map(({ reason, ids }) => ` Left out: ${ids.length} ${reason}.`);
      throw invalidInput("empty-file", `No question can be imported.${reasons.join("")}`);
    }
    context.signal.throwIfAborted();
    await publish(destination, "folder", (draft) => write(draft, selection, servers));
    return { tasks: questions.length, pattern: `${out.replace(/[/\\]+$/, "")}/*.json`, leftOut, notes };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
