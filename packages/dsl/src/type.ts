/** The one lattice that pipelines and graphs share. Plain JSON. */
export type Type = (
  | { kind: "unknown" | "null" | "boolean" | "number" }
  | { kind: "text"; /** What `json` would give, when the text is known to hold JSON. */ holds?: Type }
  | { kind: "list"; item: Type }
  | { kind: "record"; fields: Record<string, Type>; /** Whether other keys may be present. */ open: boolean }
) & {
  /** Only a sample suggests this type, so a mismatch is a warning. */
  suggested?: boolean;
  /** The value may also be null, as an optional field is. */
  nullable?: boolean;
};

export const types = {
  unknown: { kind: "unknown" } as Type,
  null: { kind: "null" } as Type,
  boolean: { kind: "boolean" } as Type,
  number: { kind: "number" } as Type,
  text: { kind: "text" } as Type,
  list: (item: Type = { kind: "unknown" }): Type => ({ kind: "list", item }),
  record: (fields?: Record<string, Type>): Type => ({ kind: "record", fields: fields ?? {}, open: !fields }),
};
