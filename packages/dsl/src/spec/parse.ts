import { isRecord } from "../value.js";
import type { Context } from "./context.js";
import { type DocumentKind, documentSchema, KINDS, pluginsSchema } from "./document-schemas.js";
import { LIMITS } from "./source/limits.js";
import { Site, withSuggestion } from "./source/site.js";
import { FILE_START, type SourceFile } from "./source/source-file.js";
import { parseYaml } from "./source/yaml.js";
import { read } from "./values/read.js";

export interface SpecDocument {
  kind: DocumentKind;
  /** Its `spec`, a mapping. */
  site: Site;
}

export interface ParsedSpec {
  file: SourceFile;
  documents: SpecDocument[];
  /** What `kind: plugins` documents name. The catalog for the later phases must include them. */
  plugins: { specifier: string; site: Site }[];
  /** Names in documents that could not be read. A reference to one is not a second mistake. */
  lostNames: Set<string>;
  /** Whether a document that may have named plugins could not be read. */
  hasLostPlugins: boolean;
}

/** The first phase: text to documents of known kinds. It reads no catalog. */
export function parseSpec(file: SourceFile, context: Context): ParsedSpec {
  const { documents: sources, broken } = parseYaml(file, LIMITS.specDocuments);
  if (sources.length + broken.length === 0) {
    file.error(FILE_START, "empty-spec", "This spec has no documents. Each has a `kind` and a `spec`.");
  }
  const documents: SpecDocument[] = [];
  const lost = [...broken];
  for (const source of sources) {
    const document = readDocument(Site.of(source), context);
    if (document) documents.push(document);
    else lost.push(file.text.slice(source.range.start, source.range.end));
  }
  const { errorCount } = context.workspace;
  const plugins = documents.filter(({ kind }) => kind === "plugins").flatMap(({ site }) => readPlugins(site, context));
  return {
    file,
    documents,
    plugins,
    lostNames: new Set(lost.flatMap((text) => /\bname: *["']?([^\s"',}]+(?: [^\s"',}#]+)*)/.exec(text)?.[1] ?? [])),
    hasLostPlugins: context.workspace.errorCount > errorCount || lost.some((text) => /\bkind: *["']?plugin/.test(text)),
  };
}

function readDocument(site: Site, context: Context): SpecDocument | undefined {
  if (!isRecord(site.value) || !("kind" in site.value || "spec" in site.value)) {
    const hint =
      site.at("question").value === undefined ? "" : " This is a task: list its file under a benchmark's `tasks`.";
    site.error("not-a-document", `A spec's document is a mapping with a \`kind\` and a \`spec\`.${hint}`);
    return undefined;
  }
  const envelope = read(site, documentSchema, context).value;
  const written = site.at("kind").value;
  if (typeof written !== "string") return undefined;
  const kind = KINDS.find((known) => known === written.toLowerCase());
  if (kind) return envelope && { kind, site: site.at("spec") };
  if (written === "collection") {
    site
      .at("kind")
      .error("unsupported", "`kind: collection` is not supported yet. Spread a run over workers with `--queue`.");
  } else {
    const hint = withSuggestion(`There is no kind \`${written}\`.`, written, KINDS);
    site.at("kind").report({ severity: "error", code: "unknown-kind", ...hint });
  }
  return undefined;
}

function readPlugins(site: Site, context: Context): ParsedSpec["plugins"] {
  const specifiers = [read(site, pluginsSchema, context).value?.use ?? []].flat();
  const sites = site.at("use").items;
  return specifiers.map((specifier, index) => ({ specifier, site: sites[index] ?? site }));
}
