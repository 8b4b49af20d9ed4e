import { type ToolContext, z } from "@alidade/core";

import { type JsonRequest, outage, readJson, send, type Service } from "../../shared/http.js";
import { accessToken, signIn } from "./credentials.js";

export const SHEETS: Service = {
  name: "Google Sheets",
  url: "https://sheets.googleapis.com",
  variable: "GOOGLE_SHEETS_BASE_URL",
};
export const DRIVE: Service = {
  name: "Google Drive",
  url: "https://www.googleapis.com",
  variable: "GOOGLE_DRIVE_BASE_URL",
};

export const anyObject: z.ZodType<Record<string, unknown>> = z.looseObject({});

export const sheetProperties = z.looseObject({
  sheetId: z.number().default(0),
  title: z.string(),
  index: z.number().optional(),
  gridProperties: z.looseObject({}).default({}),
});
type Sheet = z.infer<typeof sheetProperties>;

const spreadsheet = z.object({
  properties: z.object({ title: z.string() }),
  sheets: z.array(z.object({ properties: sheetProperties })),
});
const refusal = z.object({ error: z.object({ message: z.string() }) });

/** A wrong id, range or name is the model's to mend, so it is a plain error. */
export async function ask<Reply>(context: ToolContext, service: Service, request: JsonRequest<Reply>): Promise<Reply> {
  const { state } = context.session;
  const client = (state.get("google") as ReturnType<typeof signIn> | undefined) ?? signIn(context);
  state.set("google", client);
  const headers = { authorization: `Bearer ${await accessToken(await client)}` };
  const { status, text } = await send(context, service, { ...request, headers, allow: [400, 403, 404] });
  if (status < 300) return readJson(service, text, request.shape);
  const { message } = readJson(service, text, refusal).error;
  // Google also uses 403 for an API that is switched off, and for Drive's limits.
  if (/SERVICE_DISABLED|accessNotConfigured|(?:limit|quota)Exceeded/i.test(text)) {
    throw outage(service, `refused the account: ${message}`, { retryable: /rateLimitExceeded/i.test(text) });
  }
  throw new Error(message);
}

export const pathOf = (id: string, rest = ""): string => `/v4/spreadsheets/${encodeURIComponent(id)}${rest}`;

/** A1 notation. Unquoted, a sheet named `Q1` would be read as a cell. */
export function rangeOf(sheet: string, cells?: string | null): string {
  return `'${sheet.replaceAll("'", "''")}'${cells ? `!${cells}` : ""}`;
}

export async function describeSpreadsheet(
  context: ToolContext,
  id: string,
): Promise<{ title: string; sheets: Sheet[] }> {
  const query = { fields: "properties.title,sheets.properties" };
  const { properties, sheets } = await ask(context, SHEETS, { path: pathOf(id), query, shape: spreadsheet });
  return { title: properties.title, sheets: sheets.map((sheet) => sheet.properties) };
}

export async function sheetIdOf(context: ToolContext, id: string, title: string): Promise<number> {
  const { sheets } = await describeSpreadsheet(context, id);
  const found = sheets.find((sheet) => sheet.title === title);
  if (found) return found.sheetId;
  throw new Error(
    `There is no sheet "${title}". The sheets are ${JSON.stringify(sheets.map((sheet) => sheet.title))}.`,
  );
}

export function change<Reply>(
  context: ToolContext,
  id: string,
  request: object,
  shape: z.ZodType<Reply>,
): Promise<Reply> {
  return ask(context, SHEETS, {
    path: pathOf(id, ":batchUpdate"),
    method: "POST",
    body: { requests: [request] },
    shape,
  });
}
