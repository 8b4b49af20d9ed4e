import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tinted = (share: number): string => `color-mix(in srgb, var(--accent) ${share}%, transparent)`;

/** Every colour is one of the page's variables, so the editor follows its theme. */
export const codeTheme = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "12.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
    ".cm-gutters": { border: "none", background: "var(--card)", color: "var(--muted)" },
    ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "12px" },
    ".cm-activeLine": { background: tinted(6) },
    ".cm-searchMatch": { background: tinted(25) },
    ".cm-tooltip, .cm-panels": { border: "1px solid var(--edge)", background: "var(--card)", color: "var(--text)" },
    ".cm-tooltip": { maxWidth: "480px", borderRadius: "6px", overflow: "hidden" },
    ".cm-textfield, .cm-button": { border: "1px solid var(--edge)", background: "var(--sunken)", color: "inherit" },
    ".cm-search [name=close]": { color: "inherit" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--series-0)" },
      { tag: tags.string, color: "var(--series-2)" },
      { tag: [tags.labelName, tags.typeName], color: "var(--series-3)" },
      { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--muted)" },
    ]),
  ),
];
