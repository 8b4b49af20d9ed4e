import { type EditAnalysis, messageOf } from "@alidade/core";
import { complete, describeAt, locateDefinition } from "@alidade/dsl/spec";
import { CodeActionKind, type Connection, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";

import manifest from "../../package.json" with { type: "json" };
import type { LspFlags } from "../commands/lsp.js";
import { OpenFiles, pathOf } from "./open-files.js";
import { toCompletionItem, toDiagnostic, toLocation, toMarkdown, toQuickFixes } from "./translate.js";

/** How long typing must pause before files are checked. */
const PAUSE_MS = 50;

export function serveLanguage(connection: Connection, flags: LspFlags): void {
  const documents = new TextDocuments(TextDocument);
  const files = new OpenFiles(documents, flags);

  connection.onInitialize(({ workspaceFolders }) => {
    files.roots = (workspaceFolders ?? []).flatMap(({ uri }) => pathOf(uri) ?? []);
    return {
      serverInfo: { name: "alidade", version: manifest.version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        completionProvider: { triggerCharacters: [" ", "(", '"', ">"] },
        hoverProvider: true,
        definitionProvider: true,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      },
    };
  });

  /** Gives nothing when the text changed during the analysis, since positions in it would be wrong. */
  async function answer<T>(
    uri: string,
    reply: (analysis: EditAnalysis, document: TextDocument) => T,
  ): Promise<T | null> {
    const document = documents.get(uri);
    const version = document?.version;
    try {
      const analysis = await files.analysisOf(uri);
      return analysis && document && documents.get(uri)?.version === version ? reply(analysis, document) : null;
    } catch (error) {
      connection.console.error(`Could not analyse ${uri}: ${messageOf(error)}`);
      return null;
    }
  }

  connection.onCompletion(({ textDocument: { uri }, position }) =>
    answer(uri, (analysis, document) =>
      complete(analysis, document.offsetAt(position)).map((one) => toCompletionItem(one, document)),
    ),
  );
  connection.onHover(({ textDocument: { uri }, position }) =>
    answer(uri, (analysis, document) => {
      const text = describeAt(analysis, document.offsetAt(position));
      return text ? { contents: toMarkdown(text) } : null;
    }),
  );
  connection.onDefinition(({ textDocument: { uri }, position }) =>
    answer(uri, (analysis, document) =>
      locateDefinition(analysis, document.offsetAt(position)).map(({ path, location }) => toLocation(path, location)),
    ),
  );
  connection.onCodeAction(({ textDocument: { uri }, range }) =>
    answer(uri, (analysis, document) => toQuickFixes(analysis, document, range)),
  );

  // A change to one file can mend or break another, so all are checked again, the changed one first.
  let timer: NodeJS.Timeout | undefined;
  async function publish(first: string | undefined): Promise<void> {
    const round = timer;
    for (const uri of new Set([first ?? [], documents.keys()].flat())) {
      await answer(uri, (analysis, { version }) => {
        const diagnostics = analysis.diagnostics.map((one) => toDiagnostic(one, analysis));
        return connection.sendDiagnostics({ uri, version, diagnostics });
      });
      await new Promise(setImmediate);
      if (round !== timer) return;
    }
  }
  function changed(uri?: string): void {
    files.forget();
    clearTimeout(timer);
    timer = setTimeout(() => void publish(uri), PAUSE_MS);
  }
  documents.onDidChangeContent(({ document }) => changed(document.uri));
  documents.onDidSave(({ document }) => changed(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    changed();
  });
  connection.onDidChangeWatchedFiles(() => changed());

  documents.listen(connection);
  connection.listen();
}
