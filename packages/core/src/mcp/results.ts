import { isDeepStrictEqual } from "node:util";

import { isRecord, type ValueRecord } from "@alidade/dsl";

import { type Part, textOf } from "../model/messages.js";
import { textResult, type ToolResult } from "./tools.js";

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

/** How the official TypeScript and Python SDKs begin an error result for arguments that do not fit the schema. */
const INVALID_ARGUMENTS =
  /^(MCP error -32602|Input validation error|Invalid arguments|(Error executing tool \S+ )?\d+ validation errors? for )/;

/** Turns a `tools/call` result into what a model should see. Servers bend the format, so nothing is taken for granted. */
export function readResult(raw: Record<string, unknown>, isListed: boolean): ToolResult {
  const blocks = Array.isArray(raw.content) ? raw.content.filter(isRecord) : [];
  const result: ToolResult = { content: blocks.map(toPart), isError: raw.isError === true };
  if (typeof raw.content === "string") result.content.push({ type: "text", text: raw.content });

  // `toolResult` is the whole result in the 2024-10-07 revision.
  const structured = raw.structuredContent ?? raw.toolResult;
  if (structured !== undefined && structured !== null) {
    result.structured = structured;
    if (!isShown(structured, blocks)) result.content.push({ type: "text", text: withoutBinary(structured, blocks) });
  }
  if (result.isError && !isListed) result.refused = "unknown-tool";
  else if (result.isError && INVALID_ARGUMENTS.test(textOf(result.content))) result.refused = "invalid-arguments";
  return result;
}

/** A JSON-RPC error is the server's own answer, so it goes to the model. */
export function readError(error: { code?: unknown; message?: unknown; data?: unknown }, isListed: boolean): ToolResult {
  const details = error.data === undefined || error.data === "" ? "" : `\n${JSON.stringify(error.data)}`;
  const result = textResult(String(error.message) + details, true);
  if (!isListed || error.code === METHOD_NOT_FOUND) result.refused = "unknown-tool";
  else if (error.code === INVALID_PARAMS) result.refused = "invalid-arguments";
  return result;
}

function toPart(block: ValueRecord): Part {
  const { text, data, blob, mimeType, uri } = isRecord(block.resource) ? block.resource : block;
  if (typeof text === "string") return { type: "text", text };
  const base64 = data ?? blob;
  if (typeof base64 !== "string") return { type: "text", text: JSON.stringify(block) };

  const mediaType = typeof mimeType === "string" ? mimeType : "application/octet-stream";
  if (mediaType.startsWith("image/")) return { type: "image", mediaType, data: base64 };
  if (/^text\/|[/+](json|xml)$/.test(mediaType)) {
    return { type: "text", text: Buffer.from(base64, "base64").toString() };
  }
  const origin = typeof uri === "string" ? ` from ${uri}` : "";
  return { type: "text", text: `[${Buffer.byteLength(base64, "base64")} bytes of ${mediaType}${origin}, not shown]` };
}

/** Whether the blocks already say all that the structured data does. */
function isShown(structured: unknown, blocks: ValueRecord[]): boolean {
  if (blocks.some((block) => holds(block, structured))) return true;
  // Servers wrap a value that is no object as `{result}` (Python's SDK) or `{content}` (the reference servers).
  if (!isRecord(structured) || Object.keys(structured).length !== 1) return false;
  const inner = structured.result ?? structured.content;
  if (inner === undefined || blocks.length === 0) return false;
  if (blocks.some((block) => holds(block, inner))) return true;
  return Array.isArray(inner) && inner.length === blocks.length && blocks.every((block, at) => holds(block, inner[at]));
}

function holds(block: ValueRecord, value: unknown): boolean {
  if (block.text === value || isDeepStrictEqual(block, value)) return true;
  if (typeof block.text !== "string") return false;
  try {
    return isDeepStrictEqual(JSON.parse(block.text), value);
  } catch {
    return false;
  }
}

/** JSON in which no block's base64 is repeated as prose. */
function withoutBinary(structured: unknown, blocks: ValueRecord[]): string {
  const binaries = new Set<unknown>(blocks.map(({ resource, data }) => (isRecord(resource) ? resource.blob : data)));
  return JSON.stringify(structured, (_key, value: unknown) =>
    typeof value === "string" && binaries.has(value) ? "[attached]" : value,
  );
}
