import { entryOf } from "../collections.js";
import { printable } from "./format.js";

/** HTML or XML that is known to be safe. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "string") return printable(content).replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? sign);
  if (typeof content === "number") return String(Number(content.toFixed(3)));
  return content ? content.map(sourceOf).join("") : "";
}

const templates = new Map<TemplateStringsArray, string[]>();

/** Escapes everything put into it but other markup. Attributes must be in double quotes. */
export function markup(strings: TemplateStringsArray, ...contents: Content[]): Markup {
  // Large reports would repeat a template's indentation for every trial.
  const pieces = entryOf(templates, strings, () => strings.map((text) => text.replace(/\n */g, "\n")));
  return new Markup(pieces.reduce((source, piece, index) => source + piece + sourceOf(contents[index]), ""));
}
