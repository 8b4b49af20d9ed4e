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

/** Escapes everything put into it but other markup. Attributes must be in double quotes. */
export function markup(strings: TemplateStringsArray, ...contents: Content[]): Markup {
  // A line break in the template is only layout, and large reports would repeat its indentation for every trial.
  return new Markup(strings.map((text, index) => text.replace(/\n */g, "\n") + sourceOf(contents[index])).join(""));
}
