import type { Columns } from "./columns.js";
import type { DataSet } from "./data-set.js";
import { onHuggingFace } from "./download.js";
import { convertAll } from "./mistakes.js";

const COLUMNS: Columns = {
  required: { id: ["id"], question: ["question"], answer: ["answer"] },
  optional: { image: ["image"], category: ["category"] },
  advice: "The file of Humanity's Last Exam is data/test-00000-of-00001.parquet.",
};

export const hle: DataSet = {
  folder: () => "hle_text_only",
  async select(job) {
    const published = onHuggingFace(job.context.env, "cais/hle", "data/test-00000-of-00001.parquet");
    const { rows, notes } = await job.read(job.options.file, published, COLUMNS);
    const all = convertAll(rows, (row) => ({
      id: row.required("id"),
      question: row.required("question"),
      answer: row.required("answer"),
      category: row.optional("category"),
      hasImage: row.has("image"),
    }));
    const ids = all.filter(({ hasImage }) => hasImage).map(({ id }) => id);
    const leftOut = [{ reason: "with an image, which a task cannot hold", ids }];
    return { stem: "hle_test", questions: all.filter(({ hasImage }) => !hasImage), leftOut, notes };
  },
};
