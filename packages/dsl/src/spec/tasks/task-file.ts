import type { Location } from "../../diagnostic.js";
import { parseJsonDocument, parseJsonLines } from "../source/json.js";
import { Site } from "../source/site.js";
import { FILE_START, formatOf, type SourceFile } from "../source/source-file.js";
import type { SourceDocument } from "../source/syntax-tree.js";
import { parseYaml } from "../source/yaml.js";

export interface TaskSource {
  site: Site;
  /** What follows the path in its id: `#line` for one of several in a file. */
  suffix: string;
  location: Location;
}

/** A file's documents, as JSON unless its ending says YAML or JSON Lines. */
export function parseTaskDocuments(file: SourceFile): SourceDocument[] {
  const format = formatOf(file.path);
  if (format === "yaml") return parseYaml(file).documents;
  if (format === "json-lines") return [...parseJsonLines(file)];
  const document = parseJsonDocument(file);
  return document ? [document] : [];
}

/** A document is one task, or a list of them. */
export function* readTaskFile(file: SourceFile): Generator<TaskSource> {
  const { errorCount } = file.workspace;
  let isEmpty = true;
  for (const source of formatOf(file.path) === "json-lines" ? tasksOfLines(file) : tasksOfWhole(file)) {
    isEmpty = false;
    yield source;
  }
  if (isEmpty && file.workspace.errorCount === errorCount)
    file.error(FILE_START, "no-tasks", "This file holds no task.");
}

function sitesOf(document: SourceDocument): Site[] {
  const root = Site.of(document);
  return Array.isArray(root.value) ? root.items : [root];
}

function* tasksOfLines(file: SourceFile): Generator<TaskSource> {
  for (const document of parseJsonLines(file)) yield* numbered(sitesOf(document), true);
}

function tasksOfWhole(file: SourceFile): TaskSource[] {
  const sites = parseTaskDocuments(file).flatMap(sitesOf);
  const [first, second] = sites;
  return first && !second && !first.parent
    ? [{ site: first, suffix: "", location: file.locate(FILE_START) }]
    : numbered(sites);
}

/** Names each task by its line, and by its column too when a line holds several. */
export function numbered(sites: readonly Site[], isLines = false): TaskSource[] {
  const lines = new Set<number>();
  return sites.map((site) => {
    const { document } = site;
    const { start, end } = isLines && !site.parent ? document.range : document.entryAt(site.path).node;
    const location = document.file.locate({ start, end: Math.min(end, start + 1) });
    const suffix = lines.has(location.line) ? `#${location.line}:${location.column}` : `#${location.line}`;
    lines.add(location.line);
    return { site, suffix, location };
  });
}
