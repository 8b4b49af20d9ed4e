import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

import { analyzeEditedFile, type EditAnalysis, readEnvironment, Registry } from "@alidade/core";
import { formatOf } from "@alidade/dsl/spec";
import type { TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";

import type { LspFlags } from "../commands/lsp.js";
import { defaultPlugins } from "../runtime.js";

export function pathOf(uri: string): string | undefined {
  return uri.startsWith("file:") ? fileURLToPath(uri) : undefined;
}

function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Analyses each open file when asked, and keeps the result until any file changes. */
export class OpenFiles {
  /** The editor's workspace folders. Each is the working directory of the files under it. */
  roots: string[] = [];
  readonly #registry = new Registry(defaultPlugins);
  readonly #analyses = new Map<string, Promise<EditAnalysis>>();

  constructor(
    private readonly documents: TextDocuments<TextDocument>,
    private readonly flags: LspFlags,
  ) {}

  forget(): void {
    this.#analyses.clear();
  }

  analysisOf(uri: string): Promise<EditAnalysis> | undefined {
    const path = pathOf(uri);
    if (!path || formatOf(path) === "text" || !this.documents.get(uri)) return undefined;
    const analysis = this.#analyses.get(uri) ?? this.#analyze(path);
    this.#analyses.set(uri, analysis);
    return analysis;
  }

  async #analyze(path: string): Promise<EditAnalysis> {
    const overlay = new Map<string, string>();
    for (const document of this.documents.all()) {
      const open = pathOf(document.uri);
      if (open) overlay.set(open, document.getText());
    }
    const cwd = [...this.roots, process.cwd()].find((root) => isUnder(root, path)) ?? dirname(path);
    // A `.env` that cannot be read must not take the other diagnostics with it.
    const environment = await readEnvironment(cwd, process.env).catch(() => ({ cwd, variables: process.env }));
    const { servers, trust = [] } = this.flags;
    const trusts = (spec: string): boolean => trust.some((folder) => isUnder(resolve(folder), spec));
    return analyzeEditedFile(path, { overlay, servers, trusts }, { environment, registry: this.#registry });
  }
}
