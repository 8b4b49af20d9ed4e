import { invalidInput } from "../errors.js";
import type { Store } from "../store/store.js";
import { inChunks } from "./chunks.js";
import { csvReport } from "./csv.js";
import { htmlReport } from "./html/page.js";
import { jsonReport } from "./json.js";
import { junitReport } from "./junit.js";
import { markdownReport } from "./markdown.js";

export const REPORT_FORMATS = ["md", "html", "json", "junit", "csv"] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const REPORT_MEDIA_TYPES: Record<ReportFormat, string> = {
  md: "text/markdown; charset=utf-8",
  html: "text/html; charset=utf-8",
  json: "application/json",
  junit: "application/xml",
  csv: "text/csv; charset=utf-8",
};

const WRITERS: Record<ReportFormat, (store: Store, runId: string) => AsyncIterable<string>> = {
  md: markdownReport,
  html: htmlReport,
  json: jsonReport,
  junit: junitReport,
  csv: csvReport,
};

/** Streams a report. `reference` is anything that `Store.run` takes; a wrong one throws before the first chunk. */
export async function* writeReport(store: Store, reference: string, format: ReportFormat): AsyncIterable<string> {
  if (!REPORT_FORMATS.includes(format)) {
    const message = `There is no report format "${format}". Use one of ${REPORT_FORMATS.join(", ")}.`;
    throw invalidInput("unknown-format", message);
  }
  const { id } = await store.run(reference);
  yield* inChunks(WRITERS[format](store, id));
}
