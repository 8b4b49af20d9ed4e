import { existsSync } from "node:fs";
import { basename, isAbsolute, relative, resolve, sep } from "node:path";

import { isSecretName, type Launch, type ServerDeclaration } from "@alidade/dsl/spec";

import { PrivateValues } from "./private-values.js";

export interface ImportedServers {
  documents: { kind: "server"; spec: { name: string; type: string; config: object } }[];
  /** For `.env`. */
  variables: ReadonlyMap<string, string>;
}

type Hide = (label: string, text: string) => string;

const LAUNCHER = /^(npx|pnpm|pnpx|bunx?|deno|uvx?|pipx|python[\d.]*|node|docker|podman)(\.exe|\.cmd)?$/;
/** Before the program that a launcher starts: its subcommands, and the names of variables that docker passes on. */
const LAUNCHER_WORD = /^(run|exec|dlx|tool|[A-Z]+(_[A-Z]+)+)$/;
const FOLDER_FLAG = /^--(directory|project)$/;
const PROGRAM = /^(@?[a-z\d][\w.-]*\/)*[a-z\d][\w.-]*((@|==|:)[\w.^~-]+)?$/;
const FLAG = /^(--[a-z]+(-[a-z]+)*|-[a-zA-Z]|-it|--)$/;
const ASSIGNMENT = /^(--[a-z]+(?:-[a-z]+)*|[A-Z][A-Z_]*)=([^=].*)$/s;
const PLAIN_URL = /^https?:\/\/[\w.-]+(:\d+)?(\/(api|mcp|sse|v\d+))*\/?$/;

/**
 * Server documents for a project in `folder`. A secret can stand anywhere in a launch and look like anything, so only
 * what is plainly none is written out. The rest becomes variables.
 */
export function importServers(servers: readonly ServerDeclaration[], folder: string): ImportedServers {
  const values = new PrivateValues();
  const documents = servers.map(({ name, source, directory, isolation, timeout, maxConcurrency, elicitation }) => {
    const hide: Hide = (label, text) => values.hide(`${name}_${label}`, text);
    const launch =
      source.transport === "preset"
        ? { env: hideAll(source.env, hide) }
        : source.transport === "stdio"
          ? stdioConfig(source, directory, folder, hide)
          : remoteConfig(source, hide);
    const config = withoutUndefined({ ...launch, isolation, timeout, max_concurrency: maxConcurrency, elicitation });
    const type = source.transport === "preset" ? source.preset : source.transport;
    return { kind: "server" as const, spec: { name, type, config } };
  });
  return { documents, variables: values.variables };
}

function stdioConfig(launch: Launch & { transport: "stdio" }, directory: string, folder: string, hide: Hide): object {
  const { command, args, env, cwd } = launch;
  const start = resolve(directory, cwd ?? ".");
  const isPath = (text: string): boolean => text !== "" && existsSync(resolve(start, text));
  const needsFolder = cwd !== undefined || [command, ...(args ?? [])].some((text) => !isAbsolute(text) && isPath(text));
  return {
    command: /^[\w./\\:-]+$/.test(command) || isPath(command) ? command : hide("COMMAND", command),
    args: args && hideArguments(args, LAUNCHER.test(basename(command)), isPath, hide),
    cwd: /\{\{|\$\{/.test(cwd ?? "")
      ? hide("CWD", cwd ?? "")
      : needsFolder
        ? relative(folder, start).replaceAll(sep, "/") || undefined
        : undefined,
    env: hideAll(env, hide),
  };
}

function hideArguments(
  args: readonly string[],
  isLauncher: boolean,
  isPath: (text: string) => boolean,
  hide: Hide,
): string[] {
  let awaitsProgram = isLauncher;
  return args.map((argument, index) => {
    const before = args[index - 1] ?? "";
    const label = FLAG.test(before) ? before : `ARG_${index + 1}`;
    if (FLAG.test(before) && isSecretName(before) && !FLAG.test(argument)) return hide(label, argument);
    if (FLAG.test(argument) || (awaitsProgram && LAUNCHER_WORD.test(argument))) return argument;
    const [, name, value = ""] = ASSIGNMENT.exec(argument) ?? [];
    if (name) return `${name}=${hide(name, value)}`;
    const isPlain = isPath(argument) || PLAIN_URL.test(argument) || (awaitsProgram && PROGRAM.test(argument));
    awaitsProgram &&= FOLDER_FLAG.test(before);
    return isPlain ? argument : hide(label, argument);
  });
}

function remoteConfig({ url, headers, oauth }: Launch & { transport: "http" | "sse" }, hide: Hide): object {
  const { client_secret, private_key } = oauth ?? {};
  return {
    url: PLAIN_URL.test(url) ? url : hide("URL", url),
    headers: hideAll(headers, hide),
    oauth: oauth && { ...oauth, ...hideAll(withoutUndefined({ client_secret, private_key }), hide) },
  };
}

function hideAll(entries: Record<string, string> | undefined, hide: Hide): Record<string, string> | undefined {
  return entries && Object.fromEntries(Object.entries(entries).map(([name, value]) => [name, hide(name, value)]));
}

function withoutUndefined<T>(record: Record<string, T | undefined>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter((entry): entry is [string, T] => entry[1] !== undefined));
}
