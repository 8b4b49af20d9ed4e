/** The names under which a column may go. The first wins over the others. */
export type Names = readonly [string, ...string[]];

/** The columns that a source reads, by what each means. */
export interface Columns {
  required: Record<string, Names>;
  optional?: Record<string, Names>;
  /** Ends the message for a missing column. */
  advice: string;
}

/** `Final answer`, `final_answer` and ` FINAL-ANSWER ` are one name. */
const plain = (name: string): string => name.toLowerCase().replace(/[\s_:*-]+/g, "");

/** The headings that may be the column. More than one is ambiguous. */
function candidates(headings: readonly string[], [first, ...others]: Names): string[] {
  const named = (names: string[]): string[] =>
    headings.filter((one) => names.some((name) => plain(name) === plain(one)));
  const preferred = named([first]);
  return preferred.length > 0 ? preferred : named(others);
}

export function countRequired(headings: readonly string[], { required }: Columns): number {
  return Object.values(required).filter((names) => candidates(headings, names).length > 0).length;
}

/** The heading for each meaning, or else what is wrong. */
export function matchColumns(headings: readonly string[], columns: Columns): Map<string, string> | string {
  const matched = new Map<string, string>();
  const quoted = (names: readonly string[]): string => names.map((name) => `\`${name.slice(0, 40)}\``).join(", ");
  for (const [meaning, names] of Object.entries({ ...columns.required, ...columns.optional })) {
    const [heading, ...rivals] = candidates(headings, names);
    if (rivals.length > 0) {
      return `The ${meaning} could be in any of ${quoted([heading!, ...rivals])}. ${columns.advice}`;
    }
    if (heading !== undefined) matched.set(meaning, heading);
    else if (meaning in columns.required) {
      return `There is no \`${names[0]}\` among ${quoted(headings.slice(0, 12)) || "the keys"}. ${columns.advice}`;
    }
  }
  return matched;
}
