import { alternativesOf, type Shape } from "@alidade/dsl/spec";

export type Row = readonly string[];

const KINDS: Record<string, string> = { string: "text", object: "mapping", array: "list" };

export const code = (text: string): string => `\`${text}\``;

/** Outside code spans, `<` and `*` would be read as markup. */
export function prose(text = ""): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`)).replace(/\s+/g, " ");
}

export function table(head: Row, rows: readonly Row[]): string {
  if (rows.length === 0) return "";
  const line = (cells: Row): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

export const keyTable = (rows: readonly Row[]): string => table(["Key", "Type", "Default", "Meaning"], rows);

export function typeName(shape: Shape, root = shape): string {
  const names = alternativesOf(shape, root).flatMap((one): string[] => {
    const choices = "const" in one ? [one.const] : one.enum;
    if (choices) return choices.map((choice) => code(String(choice)));
    if (one["x-reference"]) return [`${one["x-reference"]} name`];
    if (one["x-template"]) return ["template"];
    if (one["x-pipeline"]) return ["pipeline"];
    const item = one.items && !one.items.$ref ? typeName(one.items, root) : "any";
    if (item !== "any") return [`list of ${item.includes(" or ") ? `(${item})` : item}`];
    return [one.type ?? "any"].flat().map((type) => KINDS[type] ?? type);
  });
  return [...new Set(names)].join(" or ");
}

/** A row for each key, with nested ones as `a.b` and `a[].b`. A shape that holds itself is listed once. */
export function keyRows(root: Shape): Row[] {
  const rows = new Map<string, Row>();
  function visit(shape: Shape, path: string, outer: readonly unknown[]): void {
    for (const { properties, required = [], items, additionalProperties: rest } of alternativesOf(shape, root)) {
      const identity = items ?? properties ?? rest;
      if (outer.includes(identity)) continue;
      const within = [...outer, identity];
      const below = (key: string): string => (path ? `${path}.${key}` : key);
      if (items) visit(items, `${path}[]`, within);
      if (typeof rest === "object" && (rest.properties ?? rest.$ref)) visit(rest, below("NAME"), within);
      for (const [key, inner] of Object.entries(properties ?? {})) {
        const fallback = inner.default === undefined ? "" : JSON.stringify(inner.default);
        const usual = required.includes(key)
          ? "required"
          : fallback.length > 60
            ? "built in"
            : fallback && code(fallback);
        const row = [code(below(key)), typeName(inner, root), usual, prose(inner.description as string | undefined)];
        rows.set(row.join(), row);
        visit(inner, below(key), within);
      }
    }
  }
  visit(root, "", []);
  return [...rows.values()];
}
