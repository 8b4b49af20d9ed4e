import * as z from "zod";

import { isRecord } from "../../value.js";
import type { Context, Definition } from "../context.js";
import { OPAQUE, withoutEffect } from "../document-schemas.js";
import { parseJsonWithComments } from "../source/json.js";
import { Site } from "../source/site.js";
import { FILE_START, formatOf, type SourceFile } from "../source/source-file.js";
import { SourceDocument } from "../source/syntax-tree.js";
import { parseYaml } from "../source/yaml.js";
import { read } from "../values/read.js";
import { type DeclaredServer, toServerDeclaration, withoutOptionalVariables } from "./server-declaration.js";
import { envSchema, remoteSchema, serverSettings, stdioSchema } from "./server-schemas.js";

/** An entry of MCP-Universe's `server_list.json`. Its `sse` is a second launch command, which is not needed. */
const listEntrySchema = z.object({
  stdio: z.looseObject({}).meta(OPAQUE).optional(),
  sse: withoutEffect,
  env: envSchema,
  ...serverSettings,
});

/** Other clients keep settings of their own in an `mcpServers` entry. */
const IGNORE = { "x-unknown-keys": "ignore" } as const;
const clientStdioSchema = stdioSchema.meta(IGNORE);
const clientRemoteSchema = remoteSchema.meta(IGNORE);

export interface ServerFile {
  servers: DeclaredServer[];
  /** Also of the entries that have mistakes. */
  definitions: Definition[];
}

/** Reads `server_list.json`, or the `mcpServers` (in VS Code, `servers`) JSON of other clients. */
export function readServerFile(file: SourceFile, context: Context): ServerFile | undefined {
  const { errorCount } = context.workspace;
  const document = formatOf(file.path) === "yaml" ? parseYaml(file).documents[0] : parseJsonWithComments(file);
  if (!document && context.workspace.errorCount > errorCount) return undefined;
  const table = document && tableOf(Site.of(withPlaceholders(document)));
  if (!table || !isRecord(table.value)) {
    file.error(
      table?.range() ?? FILE_START,
      "wrong-type",
      "A servers file maps each server's name to its launch settings.",
    );
    return undefined;
  }
  const entries = Object.keys(table.value)
    .filter((name) => name !== "$schema")
    .map((name) => table.at(name))
    .filter((entry) => entry.at("disabled").value !== true);
  const directory = context.workspace.host.folderOf(file.path);
  return {
    servers: entries.flatMap((entry) => readEntry(entry, directory, context) ?? []),
    definitions: entries.map((site) => ({ kind: "server", name: String(site.key), site })),
  };
}

function tableOf(root: Site): Site {
  if (root.at("mcpServers").value !== undefined) return root.at("mcpServers");
  const servers = root.at("servers");
  const isEntry = ["stdio", "command", "url"].some((key) => servers.at(key).value !== undefined);
  return servers.value === undefined || isEntry ? root : servers;
}

/** Other clients write a variable as `${NAME}` or `${env:NAME}`. */
function withPlaceholders(document: SourceDocument): SourceDocument {
  const convert = (value: unknown): unknown => {
    if (typeof value === "string") return value.replace(/\$\{(?:env:)?([A-Z_][A-Z\d_]*)\}/g, "{{$1}}");
    if (Array.isArray(value)) return value.map(convert);
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item)]))
      : value;
  };
  return new SourceDocument(document.file, convert(document.value), document.range, () => document.tree);
}

function readEntry(entry: Site, directory: string, context: Context): DeclaredServer | undefined {
  const name = String(entry.key);
  const origin = { name, directory, location: entry.locate("key") };
  const has = (key: string): boolean => entry.at(key).value !== undefined;
  if (has("command") || has("url") || has("type") || has("args")) {
    const written = entry.at("type").value ?? entry.at("transport").value;
    const isRemote = has("url") || /http|sse/i.test(String(written));
    const isSse = written === undefined ? /\/sse\/?(\?|$)/.test(String(entry.at("url").value)) : written === "sse";
    const schema = isRemote ? clientRemoteSchema : clientStdioSchema;
    const { value, variables } = read<z.output<typeof schema>>(entry, schema, context, { owner: name });
    const type = isRemote ? (isSse ? "sse" : "http") : "stdio";
    return value && { declaration: toServerDeclaration(type, value, { ...origin, variables }), config: entry };
  }

  const { errorCount } = context.workspace;
  const listed = read(entry, listEntrySchema, context, { owner: name });
  if (!listed.value || (!listed.value.stdio && context.workspace.errorCount > errorCount)) return undefined;
  const { stdio, sse, ...settings } = listed.value;
  if (!stdio && !context.catalog.servers.some((server) => server.name === name)) {
    entry.error("missing-key", `The server \`${name}\` needs a \`command\`, a \`url\` or a \`stdio\` launch.`, "key");
    return undefined;
  }
  const launch = stdio && read(entry.at("stdio"), stdioSchema, context, { owner: name });
  if (launch && !launch.value) return undefined;
  const variables = [...(launch?.variables ?? []), ...withoutOptionalVariables(listed.variables, settings.env ?? {})];
  const config = { ...settings, ...launch?.value };
  return {
    declaration: toServerDeclaration(stdio ? "stdio" : name, config, { ...origin, variables }),
    config: entry.at("stdio"),
  };
}
