import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import type { EditAnalysis } from "@alidade/core";
import type { Diagnostic, Location } from "@alidade/dsl";
import type { Completion } from "@alidade/dsl/spec";
import * as lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";

const COMPLETION_KINDS: Record<Completion["kind"], lsp.CompletionItemKind> = {
  key: lsp.CompletionItemKind.Property,
  value: lsp.CompletionItemKind.EnumMember,
  reference: lsp.CompletionItemKind.Reference,
  step: lsp.CompletionItemKind.Function,
};

function toRange({ line, column, endLine, endColumn }: Location): lsp.Range {
  return lsp.Range.create(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function toLocation(path: string, location: Location): lsp.Location {
  return { uri: pathToFileURL(path).href, range: toRange(location) };
}

export function toMarkdown(value: string): lsp.MarkupContent {
  return { kind: lsp.MarkupKind.Markdown, value };
}

/** A mistake in a file that the spec reads is shown on the spec's first line, with a link. */
export function toDiagnostic(diagnostic: Diagnostic, { file }: EditAnalysis): lsp.Diagnostic {
  const { code, message } = diagnostic;
  const severity = diagnostic.severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning;
  const common = { source: "alidade", severity, code };
  if (diagnostic.file === file.name) return { ...common, message, range: toRange(diagnostic) };
  const location = toLocation(resolve(file.workspace.host.cwd, diagnostic.file), diagnostic);
  return {
    ...common,
    message: `${diagnostic.file}:${diagnostic.line}: ${message}`,
    range: lsp.Range.create(0, 0, 1, 0),
    relatedInformation: [{ location, message }],
  };
}

export function toCompletionItem(completion: Completion, document: TextDocument): lsp.CompletionItem {
  const { kind, label, text, range, detail, documentation, isLikely } = completion;
  return {
    label,
    kind: COMPLETION_KINDS[kind],
    sortText: `${isLikely ? 0 : 1}${label}`,
    textEdit: {
      newText: text,
      range: { start: document.positionAt(range.start), end: document.positionAt(range.end) },
    },
    ...(detail && { detail }),
    ...(documentation && { documentation: toMarkdown(documentation) }),
  };
}

/** The fixes for the mistakes on some lines. A suggestion replaces a value's text, so its quotes are kept. */
export function toQuickFixes(analysis: EditAnalysis, document: TextDocument, within: lsp.Range): lsp.CodeAction[] {
  return analysis.diagnostics.flatMap((diagnostic) => {
    const { suggestion, file, code } = diagnostic;
    const range = toRange(diagnostic);
    const isWithin = range.start.line <= within.end.line && within.start.line <= range.end.line;
    if (suggestion === undefined || file !== analysis.file.name || !isWithin) return [];
    const isQuoted = /^(["']).*\1$/.test(document.getText(range)) && !/^["']/.test(suggestion);
    const needsQuotes = isQuoted || (code === "unknown-op" && /^\W/.test(suggestion));
    return {
      title: suggestion === "" ? "Remove it" : `Change to ${suggestion}`,
      kind: lsp.CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(diagnostic, analysis)],
      edit: {
        changes: { [document.uri]: [{ range, newText: needsQuotes ? JSON.stringify(suggestion) : suggestion }] },
      },
    };
  });
}
