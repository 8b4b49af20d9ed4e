import type { Diagnostic } from "@alidade/dsl";
import { type FileHost, parseYaml, Site, Workspace } from "@alidade/dsl/spec";

const MOST_CHOICES = 4;

/** A glob becomes a regular expression, and a contrived one would hold the whole server while it backtracks. */
export function objectionToGlob(glob: string): string | undefined {
  if (!/[(|]|\{[^}]*\.\./.test(glob) && (glob.match(/\*+|[{+]/g) ?? []).length <= MOST_CHOICES) return undefined;
  return `A glob here may hold up to ${MOST_CHOICES} of \`*\`, \`+\` and \`{\`, and no parentheses, \`|\` or ranges.`;
}

/** Comes before compiling, which already matches them. */
export function reviewGlobs(spec: string, host: FileHost): Diagnostic[] {
  const file = new Workspace(host).open(host.resolve(host.cwd, spec), "yaml");
  const entries = (file ? parseYaml(file).documents : []).flatMap(
    (document) => Site.of(document).below(["spec", "tasks"]).items,
  );
  return entries.flatMap((entry): Diagnostic[] => {
    const { value } = entry;
    const message = typeof value === "string" && /[*?[{]/.test(value) ? objectionToGlob(value) : undefined;
    return message === undefined ? [] : [{ severity: "error", code: "not-allowed", message, ...entry.locate() }];
  });
}
