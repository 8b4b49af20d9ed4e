import { messageOf } from "@alidade/core";
import { isRecord } from "@alidade/dsl";

import { jsonIn, toNumber, wrong } from "../shared/answers.js";

/** What an agent's file says of each repository. */
type Report = Map<string, unknown>;

export function readJsonReport(text: string): Report {
  const report = jsonIn(text, "The report");
  return isRecord(report) ? new Map(Object.entries(report)) : wrong("The report must be a JSON object.");
}

/** A repeated name keeps its last row. */
export async function readCsvReport(text: string, columns: readonly [string, string]): Promise<Report> {
  const { parse } = await import("csv-parse/sync");
  let rows: string[][];
  try {
    rows = parse(text, { skip_empty_lines: true, relax_column_count: true, record_delimiter: ["\r\n", "\n"] });
  } catch (error) {
    wrong(`The report is not CSV: ${messageOf(error)}`);
  }
  const [header = [], ...body] = rows;
  const indexOf = (column: string): number =>
    header.includes(column) ? header.indexOf(column) : wrong(`The report has no column \`${column}\`.`);
  const [name, count] = [indexOf(columns[0]), indexOf(columns[1])];
  return new Map(body.map((row) => [row[name] ?? "", toNumber(row[count]) ?? row[count] ?? ""]));
}
