import { messageOf } from "@alidade/core";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";

import { type Columns, matchColumns } from "./columns.js";
import { mistakeAt } from "./mistakes.js";
import { Row, type Table } from "./row.js";

/** Reads only the columns that have a meaning: the others may hold hundreds of megabytes of pictures. */
export async function readParquet(name: string, path: string, columns: Columns): Promise<Table> {
  const unreadable = (error: unknown): never => {
    throw mistakeAt(name, 1, "unreadable-file", `This Parquet file cannot be read: ${messageOf(error)}.`);
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(unreadable);
  const headings = parquetSchema(metadata).children.map(({ element }) => element.name);
  const matched = matchColumns(headings, columns);
  if (typeof matched === "string") throw mistakeAt(name, 1, "missing-column", matched);
  const records = await parquetReadObjects({ file, metadata, columns: [...new Set(matched.values())] }).catch(
    unreadable,
  );
  return { rows: records.map((cells, index) => new Row(name, index + 1, cells, matched)), notes: [] };
}
