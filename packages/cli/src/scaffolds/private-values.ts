import { invalidInput } from "@alidade/core";

/** Our own `{{NAME}}`, or what only another client can fill in, such as `${input:token}`. */
const PLACEHOLDER = /(\{\{\s*[\w.]+\s*\}\}|\$\{[^{}]*\})/;
/** Text between placeholders that can hold no secret. */
const HARMLESS = /^(?:(?:Bearer|Basic|Token) +|[\s/:=@]*)$/;

/** Takes values out of a spec and gives them names, for `.env`. */
export class PrivateValues {
  /** An empty value is one that the user must fill in. */
  readonly variables = new Map<string, string>();

  /** Gives `text` with a `{{NAME}}` in place of all that it spells out. */
  hide(label: string, text: string): string {
    const [, scheme = "", rest = ""] = /^((?:Bearer|Basic|Token) +)?(.*)$/s.exec(text) ?? [];
    const parts = rest.split(PLACEHOLDER).map((part, index) => {
      if (index % 2 === 0) return HARMLESS.test(part) ? part : this.#add(label, part);
      return part.startsWith("$") ? this.#add(label, "") : part;
    });
    return scheme + parts.join("");
  }

  /** The prefix keeps the shell's own variables, which win over `.env`, from taking a value's place. */
  #add(label: string, value: string): string {
    const base = `MCP_${label}`.toUpperCase().replace(/[^A-Z\d]+/g, "_");
    let name = base;
    for (let copy = 2; this.variables.has(name); copy++) name = `${base}_${copy}`;
    this.variables.set(name, value);
    return `{{${name}}}`;
  }
}

export function envFileLine(name: string, value: string): string {
  if (value === value.trim() && !/[\n\r#'"`]/.test(value)) return `${name}=${value}\n`;
  // dotenv has no escapes, but reads on past a quote that follows a backslash, and expands `\n` between double quotes.
  const quote = ["'", "`", ...(/\\[nr]/.test(value) ? [] : ['"'])].find((mark) => !value.includes(mark));
  if (quote && !value.endsWith("\\")) return `${name}=${quote}${value}${quote}\n`;
  const message = `.env cannot hold the value for ${name}. Write it as \${${name}} in the servers file, and set that in your shell.`;
  throw invalidInput("unwritable-value", message);
}
