import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";

import { project } from "#test/command.js";
import { during } from "#test/loopback.js";
import { expect, it } from "vitest";

import { REFRESH_TOKEN, startGoogleSheets } from "../stand-ins/google-sheets.js";
import { open } from "./support.js";

const withKey = (env, key) => ({ ...env, GOOGLE_SERVICE_ACCOUNT_PATH: join(project({ "key.json": key }), "key.json") });

it("creates, writes, grows, copies, renames and lists", async () => {
  const { env, requests } = await during(startGoogleSheets());
  const { json, handle } = await open("google-sheets", env);
  const created = await json("create_spreadsheet", { title: "Survey" });
  expect(created).toMatchObject({ title: "Survey", sheets: ["Sheet1"], folder: "folder-1" });
  const spreadsheet_id = created.spreadsheetId;
  const at = { spreadsheet_id, sheet: "Ann's Q1/Q2" };

  expect(await json("create_sheet", { spreadsheet_id, title: at.sheet })).toMatchObject({ index: 1 });
  expect(await json("get_sheet_data", at)).toEqual([]);
  await json("update_cells", { ...at, range: "A1:B1", data: [["station", "height"]] });
  await json("batch_update_cells", { ...at, ranges: { A2: [["Heron"]], B2: [[412]] } });
  await json("add_rows", { ...at, count: 2 });
  await json("add_columns", { ...at, count: 1, start_column: 1 });
  expect(await json("get_sheet_data", at)).toEqual([
    ["station", "", "height"],
    ["Heron", "", "412"],
  ]);

  await json("copy_sheet", {
    src_spreadsheet: spreadsheet_id,
    src_sheet: at.sheet,
    dst_spreadsheet: spreadsheet_id,
    dst_sheet: "Copy",
  });
  await json("rename_sheet", { spreadsheet: spreadsheet_id, sheet: "Sheet1", new_name: "First" });
  expect(await json("list_sheets", { spreadsheet_id })).toEqual(["First", at.sheet, "Copy"]);
  expect(await json("get_sheet_data", { spreadsheet_id, sheet: "Copy", range: "C2:C2" })).toEqual([["412"]]);
  expect((await json("get_spreadsheet_info", { spreadsheet_id })).sheets[1].gridProperties).toEqual({
    rowCount: 1002,
    columnCount: 27,
  });

  for (const title of ["Second", "Third"]) await json("create_spreadsheet", { title });
  expect((await json("list_spreadsheets")).map(({ title }) => title)).toEqual(["Third", "Second", "Survey"]);
  expect(handle.isolation).toBe("exclusive");
  // One token for the check at the start, and one for the trial.
  expect(requests.filter(({ path }) => path === "/token")).toHaveLength(2);
});

it("tells the model of a wrong id or sheet", async () => {
  const { json, text } = await open("google-sheets", (await during(startGoogleSheets())).env);
  const { spreadsheetId: spreadsheet_id } = await json("create_spreadsheet", { title: "Survey" });
  expect(await text("list_sheets", { spreadsheet_id: "other" })).toBe("Requested entity was not found.");
  expect(await text("add_rows", { spreadsheet_id, sheet: "Two", count: 1 })).toContain('The sheets are ["Sheet1"]');
});

it("takes a user's token.json", async () => {
  const { env, key } = await during(startGoogleSheets());
  const token = { client_id: "id", client_secret: "secret", refresh_token: REFRESH_TOKEN, token_uri: key.token_uri };
  expect(await (await open("google-sheets", withKey(env, token))).json("list_spreadsheets")).toEqual([]);
});

it("names a missing, malformed or revoked key before any call", async () => {
  const { env, key } = await during(startGoogleSheets());
  const other = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
  await expect(open("google-sheets", { ...env, GOOGLE_SERVICE_ACCOUNT_PATH: "absent.json" })).rejects.toThrow(/ENOENT/);
  await expect(open("google-sheets", withKey(env, "{ secret"))).rejects.toThrow(/neither a service account's/);
  await expect(open("google-sheets", withKey(env, { ...key, private_key: "cut" }))).rejects.toThrow(/does not work/);
  await expect(open("google-sheets", withKey(env, { ...key, private_key: other }))).rejects.toThrow(/invalid_grant/);
});
