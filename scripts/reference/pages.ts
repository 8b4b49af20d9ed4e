import { type Plugin, Registry } from "@alidade/core";
import { coreFunctions, coreOps, formatType, formatUsage, type OpDefinition, type Type } from "@alidade/dsl";
import {
  type ActionSignature,
  type Catalog,
  configShape,
  type DeclarationKind,
  DOCUMENT_KEYS,
  memoryConfigShape,
  type Shape,
  shapeOf,
  type Signature,
  TASK_KEYS,
  typesOfKind,
} from "@alidade/dsl/spec";
import { builtins } from "@alidade/plugins";
import { universe } from "@alidade/universe";
import { format } from "prettier";

import { code, keyRows, keyTable, prose, type Row, table, typeName } from "./keys.js";

const PLUGINS: Plugin[] = [builtins, universe];

const typeOr = (type: Type | readonly Type[] | undefined, otherwise: string): string =>
  type ? formatType(type).replaceAll("unknown", "any") : otherwise;

function functionsPage({ functions }: Catalog): string[] {
  const rows = [...coreFunctions, ...functions].map((step) => [
    code(formatUsage(step)),
    typeOr(step.input, "any"),
    typeOr(step.output, "depends"),
    prose(step.description),
  ]);
  return [
    "The steps of a [pipeline](../pipelines.md). An argument with `?` may be left out.",
    table(["Step", "Takes", "Gives", "Does"], rows),
  ];
}

function opSection({ name, description, actual, expected, args }: OpDefinition): string[] {
  const value = typeName(shapeOf(expected));
  const facts = [actual && `Judges ${formatType(actual)}.`, value !== "any" && `\`value\` is ${value}.`];
  const within = (key: string, schema: object | undefined): Row[] =>
    keyRows(shapeOf(schema)).map(([path = "", ...rest]) => [
      path.replace(/^`(\[)?/, (_, list) => `\`${key}${list ? "[" : "."}`),
      ...rest,
    ]);
  return [
    `### ${code(name)}`,
    [prose(description), ...facts].filter(Boolean).join(" "),
    keyTable([...within("value", expected), ...within("op_args", args)]),
  ];
}

function opsPage(): string[] {
  const rows = coreOps.map(({ name, actual, description }) => [code(name), typeOr(actual, "any"), prose(description)]);
  return [
    "An op judges each value that a [check's](../tasks.md#checks) pipeline gives.",
    "## The language's own",
    table(["Op", "Judges", "Passes when"], rows),
    ...PLUGINS.flatMap(({ name, ops = [] }) => [`## From ${code(name)}`, ...ops.flatMap(opSection)]),
  ];
}

function actionsPage({ prepares, cleanups }: Catalog): string[] {
  const section = ({ name, server, description, args }: ActionSignature): string[] => [
    `### ${code(name)}${server ? ` of ${code(server)}` : ""}`,
    prose(description),
    keyTable(keyRows(shapeOf(args))),
  ];
  return [
    "What a [task](../tasks.md#prepares-and-cleanups) may run before and after its agent, with the arguments of each.",
    "## Prepares",
    ...prepares.flatMap(section),
    "## Cleanups",
    ...cleanups.flatMap(section),
  ];
}

/** Keys that most of the types share are listed once, first. */
function typeSections(types: readonly Signature[], shapeFor: (type: Signature) => Shape): string[] {
  const rowsOf = new Map(types.map((type) => [type, keyRows(shapeFor(type))]));
  const has = (rows: readonly Row[], row: Row): boolean => rows.some((other) => other.join() === row.join());
  const all = [...new Map([...rowsOf.values()].flat().map((row) => [row.join(), row])).values()];
  const isCommon = (row: Row): boolean =>
    [...rowsOf.values()].filter((rows) => has(rows, row)).length > Math.max(1, types.length / 2);
  const common = all.filter(isCommon);
  const sections = [...rowsOf].flatMap(([{ type, aliases = [], description }, rows]) => {
    const lacking = common
      .map(([key = ""]) => key)
      .filter((key) => !/[.[]/.test(key) && !rows.some(([own]) => own === key));
    const notes = [
      prose(description),
      aliases.length > 0 && `Also named ${aliases.map(code).join(", ")}.`,
      lacking.length > 0 && `It does not take ${lacking.join(", ")}.`,
    ];
    return [`## ${code(type)}`, notes.filter(Boolean).join(" "), keyTable(rows.filter((row) => !has(common, row)))];
  });
  return [...(common.length > 0 ? ["## Common keys", keyTable(common)] : []), ...sections];
}

function typesPage(kind: DeclarationKind, guide: string, catalog: Catalog): string[] {
  return [
    `The \`config\` of each \`type\` of a \`kind: ${kind}\` document. [The guide](../${guide}.md) shows them in use.`,
    ...typeSections(typesOfKind(kind, catalog), (type) => configShape(kind, type)),
  ];
}

function keysPage(lead: string, schemas: Record<string, object>): string[] {
  return [
    lead,
    ...Object.entries(schemas).flatMap(([title, schema]) => [`## ${title}`, keyTable(keyRows(shapeOf(schema)))]),
  ];
}

/** Each page under `docs/reference`, by file name. */
export async function referencePages(): Promise<Map<string, string>> {
  const { catalog } = new Registry(PLUGINS);
  const pages: [file: string, title: string, parts: string[]][] = [
    [
      "documents",
      "Document keys",
      keysPage("The keys under `spec` in each kind of [document](../specs.md).", DOCUMENT_KEYS),
    ],
    ["tasks", "Task keys", keysPage("The keys of a [task](../tasks.md) and of its parts.", TASK_KEYS)],
    ["functions", "Functions", functionsPage(catalog)],
    ["ops", "Ops", opsPage()],
    ["actions", "Actions", actionsPage(catalog)],
    ["llms", "Llm types", typesPage("llm", "models", catalog)],
    ["agents", "Agent types", typesPage("agent", "agents", catalog)],
    ["workflows", "Workflow types", typesPage("workflow", "workflows", catalog)],
    ["servers", "Server types", typesPage("server", "servers", catalog)],
    [
      "memories",
      "Memory types",
      ["The keys of an agent's [`memory`](../agents.md#memory).", ...typeSections(catalog.memories, memoryConfigShape)],
    ],
  ];
  const list = pages.map(([file, title]) => `- [${title}](${file}.md)`).join("\n");
  pages.push([
    "README",
    "Reference",
    ["These pages come from the definitions that the compiler checks against.", list],
  ]);

  const written = new Map<string, string>();
  for (const [file, title, parts] of pages) {
    const text = [
      `# ${title}`,
      "<!-- Written by `npm run reference`. Change the definitions, not this page. -->",
      ...parts,
    ];
    written.set(`${file}.md`, await format(text.filter(Boolean).join("\n\n"), { parser: "markdown" }));
  }
  return written;
}
