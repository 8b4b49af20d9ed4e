import type { Diagnostic, Location } from "@alidade/dsl";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";

import { codeTheme } from "./code-theme.js";

/** A place to select, with text to put there if it is a fix. */
export interface Selection {
  location: Location;
  insert?: string;
}

interface CodeEditorProps {
  label: string;
  text: string;
  isReadOnly: boolean;
  /** Undefined while they are out of date: the marks then move with the edits. */
  diagnostics: readonly Diagnostic[] | undefined;
  selection: Selection | undefined;
  onSelected: () => void;
  onChange: (text: string) => void;
}

function rangeOf(doc: Text, { line, column, endLine, endColumn }: Location): { from: number; to: number } {
  const offsetOf = (number: number, at: number): number => {
    const { from, to } = doc.line(Math.min(Math.max(number, 1), doc.lines));
    return Math.min(from + Math.max(at, 1) - 1, to);
  };
  return { from: offsetOf(line, column), to: offsetOf(endLine, endColumn) };
}

function markOf({ doc, readOnly }: EditorState, diagnostic: Diagnostic): Mark {
  const { severity, message, code, suggestion: insert } = diagnostic;
  const apply = (view: EditorView, from: number, to: number): void => view.dispatch({ changes: { from, to, insert } });
  const actions = insert === undefined || readOnly ? [] : [{ name: `Use ${insert}`, apply }];
  return { ...rangeOf(doc, diagnostic), severity, message, source: code, actions };
}

export function CodeEditor({
  label,
  text,
  isReadOnly,
  diagnostics,
  selection,
  onSelected,
  onChange,
}: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const currentText = useEffectEvent(() => text);
  const selected = useEffectEvent(onSelected);
  const report = useEffectEvent(({ docChanged, state }: ViewUpdate) => {
    if (docChanged && !state.doc.eq(state.toText(text))) onChange(state.doc.toString());
  });

  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts a style sheet. Elsewhere it writes a <style>, which the policy refuses.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const editor = new EditorView({
      root,
      parent: root,
      doc: currentText(),
      extensions: [
        [lineNumbers(), lintGutter(), highlightActiveLine(), history(), indentOnInput(), bracketMatching()],
        [yaml(), codeTheme, EditorView.lineWrapping, EditorState.readOnly.of(isReadOnly)],
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of((update) => report(update)),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, isReadOnly]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || state.doc.eq(state.toText(text))) return;
    view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
  }, [text]);

  useEffect(() => {
    if (!view.current || !diagnostics) return;
    const { state } = view.current;
    view.current.dispatch(
      setDiagnostics(
        state,
        diagnostics.map((each) => markOf(state, each)),
      ),
    );
  }, [diagnostics]);

  useEffect(() => {
    if (!view.current || !selection) return;
    const { location, insert } = selection;
    const { from, to } = rangeOf(view.current.state.doc, location);
    view.current.dispatch({
      changes: insert === undefined ? [] : { from, to, insert },
      selection: { anchor: from, head: insert === undefined ? to : from + insert.length },
      effects: EditorView.scrollIntoView(from, { y: "nearest", yMargin: 80 }),
    });
    view.current.focus();
    selected();
  }, [selection]);

  return <div className="code-host" ref={host} />;
}
