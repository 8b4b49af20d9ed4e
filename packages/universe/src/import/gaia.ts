import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import type { Columns } from "./columns.js";
import type { DataSet, Question } from "./data-set.js";
import { type Download, onHuggingFace } from "./download.js";
import type { Job, LeftOut } from "./job.js";
import { convertAll } from "./mistakes.js";
import type { Row } from "./row.js";

/** The 103 text-only questions that WebThinker chose, on which MCP-Universe reports. */
const TEXT_ONLY_IDS = "https://raw.githubusercontent.com/RUC-NLPIR/WebThinker/main/data/GAIA/dev.json";

const COLUMNS: Columns = {
  required: { id: ["task_id"], question: ["Question"], answer: ["Final answer"] },
  optional: { level: ["Level"], attachment: ["file_name"] },
  advice: "GAIA's file is 2023/validation/metadata.parquet, or metadata.jsonl.",
};
const ID_COLUMN: Columns = {
  required: { id: ["task_id"] },
  advice: "The file for --ids lists a `task_id` in each row.",
};

const published = ({ context }: Job, name: string): Download =>
  onHuggingFace(context.env, "gaia-benchmark/GAIA", `2023/validation/${encodeURIComponent(name)}`);

/** A saved copy is imported without the network, so the list is then used only when it is given. */
async function chosenIds(job: Job): Promise<Set<string> | undefined> {
  const { ids, all, file } = job.options;
  if (ids === undefined && (all || file !== undefined)) return undefined;
  const { rows } = await job.read(ids, { url: job.context.env.GAIA_IDS_URL || TEXT_ONLY_IDS }, ID_COLUMN);
  return new Set(convertAll(rows, (row) => row.required("id")));
}

function questionOf(row: Row): Question & { id: string; attachment: string; row: Row } {
  const attachment = row.optional("attachment");
  if (/[/\\]|^\.+$/.test(attachment)) throw row.mistake("invalid-row", "`file_name` must be a name without a folder.");
  const level = row.optional("level");
  const [id, question, answer] = [row.required("id"), row.required("question"), row.required("answer")];
  return { id, question, answer, category: level && `level ${level}`, attachment, row };
}

/** Names the file in the question, and lets the agent convert that file and no other: the answers lie beside it. */
function withAttachment(question: Question, path: string): Question {
  const uri = pathToFileURL(path).href;
  const anyOther = `(?!${uri.replace(/[^\w/:%-]/g, "\\$&")}$).*`;
  const permissions = [{ tool: "convert_to_markdown", arguments: { uri: anyOther }, action: "reject" }];
  const text = `${question.question}\n\nThe attached file is ${uri}`;
  return { ...question, question: text, servers: [{ name: "markitdown", permissions }] };
}

export const gaia: DataSet = {
  folder: ({ all }) => (all ? "gaia_val_all" : "gaia_val_text_only"),
  async select(job) {
    const { file, all } = job.options;
    const { rows, notes } = await job.read(file, published(job, "metadata.parquet"), COLUMNS);
    const chosen = await chosenIds(job);
    let kept = convertAll(rows, questionOf);
    const known = new Set(kept.map(({ id }) => id));
    const leftOut: LeftOut[] = [
      {
        reason: "that the list of ids names, but the file lacks",
        ids: [...(chosen ?? [])].filter((id) => !known.has(id)),
      },
    ];
    const leaveOut = (reason: string, applies: (question: (typeof kept)[number]) => boolean): void => {
      leftOut.push({ reason, ids: kept.filter(applies).map(({ id }) => id) });
      kept = kept.filter((question) => !applies(question));
    };
    leaveOut("whose answer is not published, as in the test split", ({ answer }) => answer === "?");
    if (chosen) leaveOut("that the list of ids does not name", ({ id }) => !chosen.has(id));
    if (!all) leaveOut("with an attachment, which --all takes", ({ attachment }) => attachment !== "");
    if (!all && !chosen) notes.push("MCP-Universe scores only 103 of these questions. Choose those with --ids.");

    const files = new Map<string, string>();
    for (const { attachment, row } of kept.filter(({ attachment }) => attachment)) {
      const path =
        file === undefined
          ? await job.download(published(job, attachment))
          : resolve(job.context.cwd, dirname(file), attachment);
      if (!existsSync(path)) throw row.mistake("missing-file", `The attachment ${attachment} is not beside this file.`);
      files.set(join("attachments", attachment), path);
    }
    const questions = kept.map((one) =>
      one.attachment ? withAttachment(one, join(job.destination, "attachments", one.attachment)) : one,
    );
    // Other names, so that MCP-Universe's spec cannot take another choice of questions for its own.
    return { stem: chosen && !all ? "gaia_validation" : "gaia", questions, leftOut, notes, files };
  },
};
