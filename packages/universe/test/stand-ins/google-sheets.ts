import { generateKeyPairSync, verify } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { serve } from "#test/stand-in.js";

const TOKEN = "sheets-stand-in-token";
export const REFRESH_TOKEN = "sheets-stand-in-refresh";
const refuse = (code, message) => Response.json({ error: { code, message } }, { status: code });

/** Google's token endpoint, Sheets v4 and Drive v3's files, in memory. Drive lists two files a page. */
export async function startGoogleSheets() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const books = new Map();
  let nextId = 0;

  function grant(form) {
    const [head, claims, signature = ""] = form.get("assertion")?.split(".") ?? [];
    const isSigned = verify("sha256", Buffer.from(`${head}.${claims}`), publicKey, Buffer.from(signature, "base64url"));
    if (isSigned || form.get("refresh_token") === REFRESH_TOKEN) return { access_token: TOKEN, expires_in: 3599 };
    return Response.json({ error: "invalid_grant", error_description: "Invalid JWT Signature." }, { status: 400 });
  }

  function addSheet(book, title, cells = []) {
    const gridProperties = { rowCount: 1000, columnCount: 26 };
    const properties = { sheetId: nextId++, title, index: book.sheets.length, gridProperties };
    book.sheets.push({ properties, cells });
    return properties;
  }

  function drive({ method, query, body }) {
    if (method === "POST") {
      const book = { id: `book-${books.size}`, name: body.name, parents: body.parents ?? [], sheets: [] };
      addSheet(books.set(book.id, book).get(book.id), "Sheet1");
      return { kind: "drive#file", id: book.id, name: book.name, mimeType: body.mimeType };
    }
    const folder = /'([^']+)' in parents/.exec(query.q)?.[1];
    const all = [...books.values()].filter(({ parents }) => !folder || parents.includes(folder)).reverse();
    const from = Number(query.pageToken ?? 0);
    const files = all.slice(from, from + 2).map(({ id, name }) => ({ id, name }));
    return { files, ...(from + 2 < all.length && { nextPageToken: `${from + 2}` }) };
  }

  function locate(book, range) {
    const [, name, left = "A", top = 1, right = "Z", bottom = 1000] =
      /^'(.+)'(?:!([A-Z])(\d+)(?::([A-Z])(\d+))?)?$/.exec(range) ?? [];
    const sheet = book.sheets.find(({ properties }) => properties.title === name?.replaceAll("''", "'"));
    const [from, to] = [left, right].map((letter) => letter.charCodeAt(0) - 65);
    return sheet && { cells: sheet.cells, top: top - 1, bottom: Number(bottom), from, to };
  }

  function write(book, { range, values }) {
    const { cells, top, from } = locate(book, range);
    values.forEach((row, down) =>
      row.forEach((value, across) => ((cells[top + down] ??= [])[from + across] = `${value}`)),
    );
    return { spreadsheetId: book.id, updatedRange: range, updatedCells: values.flat().length };
  }

  function change(book, { addSheet: added, updateSheetProperties: renamed, insertDimension, appendDimension }) {
    if (added) return { addSheet: { properties: addSheet(book, added.properties.title) } };
    const {
      sheetId,
      title,
      dimension,
      startIndex,
      endIndex,
      length = endIndex - startIndex,
    } = renamed?.properties ?? insertDimension?.range ?? appendDimension;
    const { properties, cells } = book.sheets.find((sheet) => sheet.properties.sheetId === sheetId);
    if (renamed) properties.title = title;
    else properties.gridProperties[dimension === "ROWS" ? "rowCount" : "columnCount"] += length;
    if (insertDimension && dimension === "ROWS") cells.splice(startIndex, 0, ...Array(length));
    if (insertDimension && dimension === "COLUMNS")
      cells.forEach((row) => row?.splice(startIndex, 0, ...Array(length)));
    return {};
  }

  function sheets({ method, path, body }) {
    const [, id, rest] = /^\/v4\/spreadsheets\/([\w-]+)(.*)$/.exec(path);
    const book = books.get(id);
    if (!book) return refuse(404, "Requested entity was not found.");
    if (!rest)
      return { properties: { title: book.name }, sheets: book.sheets.map(({ properties }) => ({ properties })) };
    if (rest === ":batchUpdate") return { spreadsheetId: id, replies: body.requests.map((one) => change(book, one)) };
    if (rest === "/values:batchUpdate")
      return { spreadsheetId: id, responses: body.data.map((one) => write(book, one)) };
    if (rest.endsWith(":copyTo")) {
      const { properties, cells } = book.sheets.find((sheet) => rest === `/sheets/${sheet.properties.sheetId}:copyTo`);
      return addSheet(books.get(body.destinationSpreadsheetId), `Copy of ${properties.title}`, structuredClone(cells));
    }
    const range = rest.slice("/values/".length);
    const place = locate(book, range);
    if (!place) return refuse(400, `Unable to parse range: ${range}`);
    if (method === "PUT") return write(book, { range, ...body });
    const rows = Array.from(place.cells.slice(place.top, place.bottom), (row = []) =>
      row.slice(place.from, place.to + 1),
    );
    const values = rows.map((row) => Array.from(row, (cell) => cell ?? ""));
    return { range, majorDimension: "ROWS", ...(values.length > 0 && { values }) };
  }

  const standIn = await serve((request) => {
    if (request.path === "/token") return grant(new URLSearchParams(request.body));
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, "Invalid authentication credentials.");
    return request.path === "/drive/v3/files" ? drive(request) : sheets(request);
  });
  const folder = mkdtempSync(join(tmpdir(), "alidade-sheets-"));
  const key = {
    type: "service_account",
    client_email: "bench@project.example",
    private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
    token_uri: `${standIn.url}/token`,
  };
  writeFileSync(join(folder, "key.json"), JSON.stringify(key));
  const env = {
    GOOGLE_SERVICE_ACCOUNT_PATH: join(folder, "key.json"),
    GOOGLE_DRIVE_FOLDER_ID: "folder-1",
    GOOGLE_SHEETS_BASE_URL: standIn.url,
    GOOGLE_DRIVE_BASE_URL: standIn.url,
  };
  const close = () => standIn.close().then(() => rmSync(folder, { recursive: true }));
  return { env, key, requests: standIn.requests, close };
}
