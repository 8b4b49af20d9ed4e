import { open, readFile, stat } from "node:fs/promises";

import { invalidInput, messageOf } from "@alidade/core";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

import type { Columns } from "./columns.js";
import { mistakeAt } from "./mistakes.js";
import { readCsv } from "./read-csv.js";
import { readJson } from "./read-json.js";
import type { Table } from "./row.js";

export interface InputFile {
  /** As messages give it. */
  name: string;
  path: string;
  /** For a file without a byte-order mark; UTF-8 by default. */
  encoding?: string | undefined;
}

async function inspect({ name, path }: InputFile): Promise<{ size: number; magic: string }> {
  const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") throw invalidInput("missing-file", `There is no file ${name}.`);
    throw invalidInput("unreadable-file", `${name} cannot be read: ${messageOf(error)}`);
  });
  if (!found.isFile()) throw invalidInput("unreadable-file", `${name} is not a file.`);
  const handle = await open(path);
  const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0).finally(() => handle.close());
  return { size: found.size, magic: buffer.toString("latin1") };
}

function decode({ name, encoding: stated = "utf-8" }: InputFile, bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? stated;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    if (!normalizeEncoding(encoding)) throw invalidInput("invalid-option", `\`${encoding}\` is not a known encoding.`);
    const line = new TextDecoder(encoding).decode(bytes).split("\uFFFD", 1)[0]!.split("\n").length;
    const advice = "Save the file as UTF-8, or name its encoding, such as --encoding windows-1252.";
    throw mistakeAt(name, line, "not-utf8", `This line is not ${encoding.toUpperCase()} text. ${advice}`);
  }
}

/** A table that was copied from a chat often keeps its code fence. Line numbers stay as they are. */
function withoutFence(text: string): string {
  if (!text.startsWith("```") || !text.trimEnd().endsWith("\n```")) return text;
  return text.slice(text.indexOf("\n"), text.lastIndexOf("```"));
}

/** Reads CSV, JSON Lines, a JSON list or Parquet, told apart by content. */
export async function readTable(file: InputFile, columns: Columns, mostMegabytes: number): Promise<Table> {
  const { name, path } = file;
  const { size, magic } = await inspect(file);
  if (size > mostMegabytes * 2 ** 20) {
    throw invalidInput("file-too-large", `${name} is larger than the limit of ${mostMegabytes} MB. Split it.`);
  }
  if (magic === "PAR1") return (await import("./read-parquet.js")).readParquet(name, path, columns);
  if (magic === "PK\x03\x04" || magic === "\xD0\xCF\x11\xE0") {
    throw invalidInput("unreadable-file", `${name} is a workbook or an archive. Save the sheet as CSV UTF-8.`);
  }
  const text = withoutFence(decode(file, await readFile(path)).replace(/\r\n?/g, "\n"));
  if (text.includes("\0")) {
    throw invalidInput(
      "unreadable-file",
      `${name} holds zero bytes. If it is text, name its encoding: --encoding utf-16le.`,
    );
  }
  if (text.startsWith("version https://git-lfs")) {
    throw invalidInput(
      "unreadable-file",
      `${name} is only a Git LFS pointer. Fetch its content with \`git lfs pull\`.`,
    );
  }
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(name) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
  const table = text.trim() ? (isJson ? readJson : readCsv)(name, text, columns) : undefined;
  if (!table?.rows.length) throw invalidInput("empty-file", `${name} holds no questions.`);
  return table;
}
