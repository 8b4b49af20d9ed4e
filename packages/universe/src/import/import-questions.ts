import { writeFileSync } from "node:fs";
import { parse, resolve } from "node:path";

import { invalidInput } from "@alidade/core";
import { stringifyJson } from "@alidade/dsl";
import { LIMITS } from "@alidade/dsl/spec";

import type { Columns, Names } from "./columns.js";
import { publish, refuseIfTaken } from "./destination.js";
import type { ImportContext, ImportOptions, ImportResult } from "./job.js";
import { convertAll } from "./mistakes.js";
import { readTable } from "./read-table.js";
import type { Row } from "./row.js";

const MOST_MEGABYTES = LIMITS.fileBytes / 2 ** 20;
const QUESTION: Names = ["question", "questions", "prompt", "problem", "input", "query", "q"];
const ANSWER: Names = [
  "answer",
  "answers",
  "correct answer",
  "final answer",
  "expected",
  "expected answer",
  "expected output",
  "reference",
  "ground truth",
  "target",
  "ideal",
];
/** What a spreadsheet writes in place of a formula's value. */
const FORMULA_ERROR = /^#(?:REF!|VALUE!|DIV\/0!|NAME\?|N\/A|NUM!|NULL!)$/;

function columnsOf({ question, answer, category }: ImportOptions): Columns {
  return {
    required: {
      question: question ? [question] : QUESTION,
      answer: answer ? [answer] : ANSWER,
      ...(category && { category: [category] }),
    },
    optional: category ? {} : { category: ["category"] },
    advice: "Give the file a header, or name its columns with --question, --answer and --category.",
  };
}

function taskOf(row: Row, { exact, servers }: ImportOptions): object {
  const [question, answer] = ["question", "answer"].map((meaning) => {
    const text = row.required(meaning);
    if (!FORMULA_ERROR.test(text)) return text;
    throw row.mistake("invalid-row", `The ${meaning} is the spreadsheet error ${text}.`);
  }) as [string, string];
  const metadata = row.others();
  const check = exact
    ? {
        func: "json -> get(answer) -> text -> trim -> lower",
        op: "=",
        value: answer.normalize().replaceAll("\u00A0", " ").toLowerCase(),
      }
    : { func: "raw", op: "judge", value: answer };
  return {
    category: row.optional("category") || "general",
    question,
    literal: true,
    ...(exact && { output_format: { answer: "[Your answer, and nothing else]" } }),
    ...(servers && { use_specified_server: true, mcp_servers: servers.map((name) => ({ name })) }),
    evaluators: [check],
    ...(Object.keys(metadata).length > 0 && { metadata }),
  };
}

/** Writes a user's own questions as one JSON Lines file of tasks. Every row becomes a task, or nothing is written. */
export async function importQuestions(options: ImportOptions, { cwd }: ImportContext): Promise<ImportResult> {
  const { source, encoding, out = `tasks/${parse(source).name}.jsonl` } = options;
  if (!out.endsWith(".jsonl"))
    throw invalidInput("invalid-option", `--out must name a .jsonl file, which ${out} is not.`);
  const destination = resolve(cwd, out);
  refuseIfTaken(out, destination, "file");
  const file = { name: source, path: resolve(cwd, source), encoding };
  const { rows, notes } = await readTable(file, columnsOf(options), MOST_MEGABYTES);
  const text = convertAll(rows, (row) => `${stringifyJson(taskOf(row, options))}\n`).join("");
  if (Buffer.byteLength(text) > LIMITS.fileBytes) {
    throw invalidInput(
      "file-too-large",
      `The tasks of ${source} would pass the limit of ${MOST_MEGABYTES} MB. Split it.`,
    );
  }
  await publish(destination, "file", (draft) => writeFileSync(draft, text));
  return { tasks: rows.length, pattern: out, leftOut: [], notes };
}
