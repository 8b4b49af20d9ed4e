import { CsvError, type Options, parse } from "csv-parse/sync";

import { type Columns, countRequired, matchColumns } from "./columns.js";
import { convertAll, mistakeAt } from "./mistakes.js";
import { Row, type Table } from "./row.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** Spreadsheets often have a title and notes above the header. */
const HEADER_WITHIN_LINES = 20;
const LENIENT: Options = { relax_column_count: true, trim: true, record_delimiter: "\n" };

interface Header {
  line: number;
  delimiter: string;
  headings: string[];
}

/** The first line that has the most of the required columns, and the delimiter that shows them. */
function findHeader(lines: readonly string[], columns: Columns): Header {
  const readings = lines.flatMap((text, index) =>
    DELIMITERS.map((delimiter) => {
      const options = { ...LENIENT, delimiter, relax_quotes: true, skip_records_with_error: true };
      const headings = parse(text, options)[0] ?? [];
      return { line: index + 1, delimiter, headings, score: countRequired(headings, columns) };
    }),
  );
  return readings.sort((a, b) => b.score - a.score || a.line - b.line || b.headings.length - a.headings.length)[0]!;
}

function readRecords(file: string, body: string, header: Header): { line: number; cells: string[] }[] {
  let records: { line: number; cells: string[] }[] = [];
  let line = header.line + 1;
  const on_record = (cells: string[]): null => {
    records.push({ line, cells });
    line += cells.join("").split("\n").length;
    return null;
  };
  // A quote inside a cell, as in 5" nail, is allowed only where one occurs: the setting can hide an unclosed quote.
  for (const relax_quotes of [false, true]) {
    try {
      parse(body, { ...LENIENT, delimiter: header.delimiter, relax_quotes, on_record });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (relax_quotes || error.code !== "INVALID_OPENING_QUOTE") {
        const message = 'A quoted cell in this row does not end at a closing quote. Write a quote inside one as "".';
        throw mistakeAt(file, line, "csv-syntax", message);
      }
      records = [];
      line = header.line + 1;
    }
  }
  return records;
}

/** Each cell needs a key of its own, even under a blank or repeated heading. */
function keysOf(headings: readonly string[]): string[] {
  return headings.map((name, index) => (name && headings.indexOf(name) === index ? name : `column ${index + 1}`));
}

export function readCsv(file: string, text: string, columns: Columns): Table {
  const lines = text.split("\n", HEADER_WITHIN_LINES);
  const header = findHeader(lines, columns);
  const { headings, delimiter } = header;
  const matched = matchColumns(headings, columns);
  if (typeof matched === "string") throw mistakeAt(file, header.line, "missing-column", matched);

  const body = text.slice(lines.slice(0, header.line).join("\n").length + 1);
  const filled = readRecords(file, body, header).filter(({ cells }) => cells.some((cell) => cell.trim()));
  const records = filled.filter(({ cells }) => !headings.every((heading, index) => cells[index] === heading));
  const keys = keysOf(headings);
  const width = headings.findLastIndex(Boolean) + 1;
  const rows = convertAll(records, ({ line, cells }) => {
    if (cells.slice(width).some(Boolean)) {
      const message = `This row has more cells than the header's ${width}. Put quotes around a cell that holds ${JSON.stringify(delimiter)}, or give the further column a heading.`;
      throw mistakeAt(file, line, "invalid-row", message);
    }
    return new Row(file, line, Object.fromEntries(keys.map((key, index) => [key, cells[index] ?? ""])), matched);
  });

  const notes: string[] = [];
  const hasTitle = lines.slice(0, header.line - 1).some((above) => /[\p{L}\d]/u.test(above) && !/^"?sep=/.test(above));
  if (hasTitle) notes.push(`The header is on line ${header.line}. What stands above it was not imported.`);
  if (records.length < filled.length) notes.push("Rows that repeat the header were not imported.");
  return { rows, notes };
}
