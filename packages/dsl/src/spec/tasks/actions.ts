import { analyzeCleanupArgs, closest } from "../../index.js";
import { isRecord, type ValueRecord } from "../../value.js";
import type { ActionSignature } from "../catalog.js";
import type { Context } from "../context.js";
import type { Cleanup, Task } from "../program.js";
import { type Site, withSuggestion } from "../source/site.js";
import { isMcpMarkName, reportMcpMark } from "../unsupported.js";
import { conform } from "../values/conform.js";
import { read, validate } from "../values/read.js";
import { shapeOf } from "../values/shape.js";
import { cleanupSchema, prepareSchema } from "./task-schemas.js";

const AS_WRITTEN = { expansion: "none" } as const;

export function readPrepare(site: Site, context: Context): Task["prepares"][number] | undefined {
  const name = read(site, prepareSchema, context, AS_WRITTEN).value?.prepare_func;
  if (name === undefined) return undefined;
  const { prepares } = context.catalog;
  const action = prepares.find((known) => known.name === name);
  if (action) return { name, args: readArguments(site.at("prepare_args"), action, [], context) };
  if (!reportMcpMark(site.at("prepare_func"), "prepare action") && !context.isCatalogIncomplete) {
    const hint = withSuggestion(
      `There is no prepare action \`${name}\`.`,
      name,
      prepares.map((known) => known.name),
    );
    site.at("prepare_func").report({ severity: "error", code: "unknown-action", ...hint });
  }
  return undefined;
}

export function readCleanup(site: Site, context: Context): Cleanup | undefined {
  const written = read(site, cleanupSchema, context, AS_WRITTEN).value;
  if (!written) return undefined;
  const { server, tool, cleanup_func: name } = written;
  const args = site.at("cleanup_args");
  // Without a triggering call, nothing is an expression.
  const expressions = tool === "" ? [] : expressionsIn(args);
  if (expressions.length > 0) {
    for (const problem of analyzeCleanupArgs(args.value as ValueRecord, context.catalog.functions)) {
      args.below(problem.path).report(problem, problem.within);
    }
  }

  const actions = context.catalog.cleanups.filter((known) => (known.server ?? server) === server);
  const named = actions.filter((known) => known.name === name);
  const action = named.find((known) => known.server) ?? named[0];
  if (server === "" && (tool !== "" || !action)) {
    const why = action ? `that \`${tool}\` belongs to` : `that has the tool \`${name}\`, or a plugin's cleanup action`;
    site.report({ severity: "error", code: "missing-key", message: `This cleanup needs the \`server\` ${why}.` });
    return undefined;
  }
  if (action) return { server, tool, name, args: readArguments(args, action, expressions, context) };

  // The task's op and prepare action already say that MCPMark is not supported.
  if (!isMcpMarkName(server)) context.references.push({ kind: "server", name: server, site: site.at("server") });
  const suggestion = closest(
    name,
    actions.map((known) => known.name),
  );
  if (suggestion !== undefined) {
    const message = `No plugin defines \`${name}\`, so it is called as a tool of \`${server}\`; did you mean \`${suggestion}\`?`;
    site.at("cleanup_func").report({ severity: "warning", code: "unknown-action", message, suggestion });
  }
  return { server, tool, name, args: isRecord(args.value) ? args.value : {} };
}

/** Gives the arguments before their schema's defaults, since it reads them again when the action runs. */
function readArguments(
  site: Site,
  action: ActionSignature,
  expressions: readonly Site[],
  context: Context,
): ValueRecord {
  if (!isRecord(site.value ?? {})) return {};
  const { value, excused, references } = conform(site, shapeOf(action.args), context, AS_WRITTEN);
  for (const reference of references) context.references.push(reference);
  if (action.args) validate(site, value ?? {}, action.args, [...excused, ...expressions]);
  return (value ?? {}) as ValueRecord;
}

function expressionsIn(site: Site): Site[] {
  const { value } = site;
  if (typeof value === "string") return value.includes("$") ? [site] : [];
  if (Array.isArray(value)) return site.items.flatMap(expressionsIn);
  return isRecord(value) ? Object.keys(value).flatMap((key) => expressionsIn(site.at(key))) : [];
}
