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
  if (format === "json-lines") return parseJsonLines(file);
  const document = parseJsonDocument(file);
  return document ? [document] : [];
}

/** A document is one task, or a list of them. */
export function readTaskFile(file: SourceFile): TaskSource[] {
  const { errorCount } = file.workspace;
  const documents = parseTaskDocuments(file);
  const sites = documents
    .map((document) => Site.of(document))
    .flatMap((root) => (Array.isArray(root.value) ? root.items : root));
  const [first] = sites;
  if (!first && file.workspace.errorCount === errorCount)
    file.error(FILE_START, "no-tasks", "This file holds no task.");
  const isLines = formatOf(file.path) === "json-lines";
  if (first && sites.length === 1 && !first.parent && !isLines)
    return [{ site: first, suffix: "", location: file.locate(FILE_START) }];
  return numbered(sites, isLines);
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
