import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";

import type { Columns } from "./columns.js";
import type { DataSet } from "./data-set.js";
import { convertAll } from "./mistakes.js";
import type { Row } from "./row.js";

const PUBLISHED = "https://openaipublic.blob.core.windows.net/simple-evals/browse_comp_test_set.csv";

const COLUMNS: Columns = {
  required: { problem: ["problem"], answer: ["answer"], canary: ["canary"] },
  optional: { topic: ["problem_topic"] },
  advice: "BrowseComp's file is browse_comp_test_set.csv, still encrypted.",
};

/** A cell is Base64 of its text XOR the repeated SHA-256 of the row's canary. */
function decrypt(row: Row, meaning: string): string {
  const cell = row.required(meaning);
  const key = hash("sha256", row.required("canary"), "buffer");
  const encrypted = Buffer.from(cell, "base64");
  const bytes = Buffer.from(encrypted.map((byte, index) => byte ^ key[index % key.length]!));
  if (encrypted.toString("base64") === cell && isUtf8(bytes)) return bytes.toString().trim();
  throw row.mistake(
    "invalid-row",
    `The row's canary does not decrypt its ${meaning}. Use the file as it is published.`,
  );
}

export const browsecomp: DataSet = {
  folder: () => "browsecomp",
  async select(job) {
    const { rows, notes } = await job.read(
      job.options.file,
      { url: job.context.env.BROWSECOMP_URL || PUBLISHED },
      COLUMNS,
    );
    const questions = convertAll(rows, (row) => ({
      question: decrypt(row, "problem"),
      answer: decrypt(row, "answer"),
      category: row.optional("topic"),
    }));
    return { stem: "browse_comp_test", questions, notes };
  },
};
