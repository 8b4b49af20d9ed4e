import type { Range } from "../diagnostic.js";
import type { Context } from "./context.js";

/** Reports each prompt template that does not parse, on its line, in its `.j2` file or its spec. */
export async function checkTemplates({ templates, findTemplateError }: Context): Promise<void> {
  for (const { site, text, file } of templates) {
    const error = text.includes("{") ? await findTemplateError?.(text) : undefined;
    if (!error) continue;
    const message = `This template is not valid Jinja: ${error.reason}.`;
    if (file) file.error(rangeOfLine(file.text, error.line), "template-syntax", message);
    else site.error("template-syntax", message, rangeOfLine(text, error.line));
  }
}

function rangeOfLine(text: string, line: number): Range {
  const found = [...text.trimEnd().matchAll(/^.*$/gm)].filter(({ index }) => text[index - 1] !== "\r");
  const { index = 0, 0: content = "" } = found[line - 1] ?? found.at(-1) ?? {};
  return { start: index, end: index + content.length };
}
