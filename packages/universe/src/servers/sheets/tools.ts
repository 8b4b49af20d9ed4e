import { defineTool, type ToolContext, type ToolDefinition, z } from "@alidade/core";

import { wholeNumber } from "../tool-parts.js";
import {
  anyObject,
  ask,
  change,
  describeSpreadsheet,
  DRIVE,
  pathOf,
  rangeOf,
  sheetIdOf,
  sheetProperties,
  SHEETS,
} from "./api.js";

const SPREADSHEET_TYPE = "application/vnd.google-apps.spreadsheet";
const valueInputOption = "USER_ENTERED";
const AS_TYPED = "Values are read as if typed, so text that starts with = is a formula, unless ' comes first.";

const spreadsheet_id = z
  .string()
  .regex(/^[\w-]+$/)
  .describe("The spreadsheet's id, as in its URL.");
const sheet = z.string().min(1).describe("The sheet's name.");
const range = z.string().describe("Cells in A1 notation, such as A1:C10.");
const rows = z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])));
const count = wholeNumber(1).nonoptional().describe("How many to add.");
const start = wholeNumber(0).nullish().describe("Where to insert them, counted from 0; at the end by default.");

/** A tool whose result is sent as JSON. */
function tool<Input>(
  definition: Omit<ToolDefinition<Input>, "run"> & { run(input: Input, context: ToolContext): Promise<unknown> },
): ToolDefinition {
  return defineTool({
    ...definition,
    run: async (input, context) => JSON.stringify(await definition.run(input, context)),
  });
}

const valuesPath = (id: string, cells: string): string => pathOf(id, `/values/${encodeURIComponent(cells)}`);

const cellTools = [
  tool({
    name: "get_sheet_data",
    description: "The values of a sheet, or of a range in it, as a list of rows.",
    input: z.object({ spreadsheet_id, sheet, range: range.nullish() }),
    readOnly: true,
    async run({ spreadsheet_id: id, sheet, range }, context) {
      const shape = z.object({ values: rows.default([]) });
      return (await ask(context, SHEETS, { path: valuesPath(id, rangeOf(sheet, range)), shape })).values;
    },
  }),
  tool({
    name: "update_cells",
    description: `Writes a list of rows to a range. ${AS_TYPED}`,
    input: z.object({ spreadsheet_id, sheet, range, data: rows }),
    run: ({ spreadsheet_id: id, sheet, range, data }, context) =>
      ask(context, SHEETS, {
        path: valuesPath(id, rangeOf(sheet, range)),
        method: "PUT",
        query: { valueInputOption },
        body: { values: data },
        shape: anyObject,
      }),
  }),
  tool({
    name: "batch_update_cells",
    description: `Writes to several ranges of a sheet at once. ${AS_TYPED}`,
    input: z.object({
      spreadsheet_id,
      sheet,
      ranges: z.record(z.string(), rows).describe('Rows by range, such as {"A1:B1": [[1, 2]]}.'),
    }),
    run({ spreadsheet_id: id, sheet, ranges }, context) {
      const data = Object.entries(ranges).map(([cells, values]) => ({ range: rangeOf(sheet, cells), values }));
      const path = pathOf(id, "/values:batchUpdate");
      return ask(context, SHEETS, { path, method: "POST", body: { valueInputOption, data }, shape: anyObject });
    },
  }),
];

async function grow(
  context: ToolContext,
  { spreadsheet_id: id, sheet, count }: { spreadsheet_id: string; sheet: string; count: number },
  dimension: "ROWS" | "COLUMNS",
  startIndex: number | null | undefined,
): Promise<unknown> {
  const sheetId = await sheetIdOf(context, id, sheet);
  if (startIndex === null || startIndex === undefined) {
    return change(context, id, { appendDimension: { sheetId, dimension, length: count } }, anyObject);
  }
  const range = { sheetId, dimension, startIndex, endIndex: startIndex + count };
  return change(context, id, { insertDimension: { range, inheritFromBefore: startIndex > 0 } }, anyObject);
}

function rename(context: ToolContext, id: string, sheetId: number, title: string): Promise<unknown> {
  return change(context, id, { updateSheetProperties: { properties: { sheetId, title }, fields: "title" } }, anyObject);
}

const sheetTools = [
  tool({
    name: "add_rows",
    description: "Adds empty rows to a sheet.",
    input: z.object({ spreadsheet_id, sheet, count, start_row: start }),
    run: (input, context) => grow(context, input, "ROWS", input.start_row),
  }),
  tool({
    name: "add_columns",
    description: "Adds empty columns to a sheet.",
    input: z.object({ spreadsheet_id, sheet, count, start_column: start }),
    run: (input, context) => grow(context, input, "COLUMNS", input.start_column),
  }),
  tool({
    name: "list_sheets",
    description: "The names of a spreadsheet's sheets.",
    input: z.object({ spreadsheet_id }),
    readOnly: true,
    run: async ({ spreadsheet_id: id }, context) =>
      (await describeSpreadsheet(context, id)).sheets.map(({ title }) => title),
  }),
  tool({
    name: "copy_sheet",
    description: "Copies a sheet into the same or another spreadsheet, under a new name.",
    input: z.object({
      src_spreadsheet: spreadsheet_id,
      src_sheet: sheet,
      dst_spreadsheet: spreadsheet_id,
      dst_sheet: sheet,
    }),
    async run({ src_spreadsheet: from, src_sheet, dst_spreadsheet: to, dst_sheet }, context) {
      const path = pathOf(from, `/sheets/${await sheetIdOf(context, from, src_sheet)}:copyTo`);
      const body = { destinationSpreadsheetId: to };
      const copy = await ask(context, SHEETS, { path, method: "POST", body, shape: sheetProperties });
      return copy.title === dst_sheet ? { copy } : { copy, rename: await rename(context, to, copy.sheetId, dst_sheet) };
    },
  }),
  tool({
    name: "rename_sheet",
    description: "Renames a sheet.",
    input: z.object({ spreadsheet: spreadsheet_id, sheet, new_name: z.string().min(1) }),
    run: async ({ spreadsheet: id, sheet, new_name }, context) =>
      rename(context, id, await sheetIdOf(context, id, sheet), new_name),
  }),
  tool({
    name: "create_sheet",
    description: "Adds an empty sheet to a spreadsheet.",
    input: z.object({ spreadsheet_id, title: sheet }),
    async run({ spreadsheet_id: id, title }, context) {
      const shape = z.object({ replies: z.tuple([z.object({ addSheet: z.object({ properties: sheetProperties }) })]) });
      const { replies } = await change(context, id, { addSheet: { properties: { title } } }, shape);
      const { sheetId, index } = replies[0].addSheet.properties;
      return { sheetId, title, index, spreadsheetId: id };
    },
  }),
];

const file = z.object({ id: z.string(), name: z.string() });
const fileList = z.object({ files: z.array(file), nextPageToken: z.string().optional() });

const spreadsheetTools = [
  tool({
    name: "get_spreadsheet_info",
    description: "A spreadsheet's title, and the name, id and size of each of its sheets.",
    input: z.object({ spreadsheet_id }),
    readOnly: true,
    async run({ spreadsheet_id: id }, context) {
      const { title, sheets } = await describeSpreadsheet(context, id);
      return {
        title,
        sheets: sheets.map(({ title, sheetId, gridProperties }) => ({ title, sheetId, gridProperties })),
      };
    },
  }),
  tool({
    name: "create_spreadsheet",
    description: "Creates an empty spreadsheet in the working folder, and gives its id.",
    input: z.object({ title: z.string().min(1) }),
    async run({ title }, context) {
      const folder = context.env.GOOGLE_DRIVE_FOLDER_ID;
      const { id } = await ask(context, DRIVE, {
        path: "/drive/v3/files",
        method: "POST",
        query: { supportsAllDrives: true },
        body: { name: title, mimeType: SPREADSHEET_TYPE, ...(folder && { parents: [folder] }) },
        shape: file,
      });
      const { sheets } = await describeSpreadsheet(context, id);
      return { spreadsheetId: id, title, sheets: sheets.map((sheet) => sheet.title), folder: folder || "root" };
    },
  }),
  tool({
    name: "list_spreadsheets",
    description: "The id and title of each spreadsheet in the working folder, the latest changed first.",
    input: z.object({}),
    readOnly: true,
    async run(_, context) {
      const folder = context.env.GOOGLE_DRIVE_FOLDER_ID?.replace(/['\\]/g, "\\$&");
      const query = {
        q: `mimeType='${SPREADSHEET_TYPE}' and trashed=false${folder ? ` and '${folder}' in parents` : ""}`,
        fields: "nextPageToken,files(id,name)",
        orderBy: "modifiedTime desc",
        pageSize: 1000,
        supportsAllDrives: true,
        includeItemsFromAllDrives: true,
      };
      const found: { id: string; title: string }[] = [];
      let pageToken: string | undefined;
      do {
        const page = await ask(context, DRIVE, {
          path: "/drive/v3/files",
          query: { ...query, pageToken },
          shape: fileList,
        });
        found.push(...page.files.map(({ id, name }) => ({ id, title: name })));
        pageToken = page.nextPageToken;
      } while (pageToken);
      return found;
    },
  }),
];

export const tools: readonly ToolDefinition[] = [...cellTools, ...sheetTools, ...spreadsheetTools];
