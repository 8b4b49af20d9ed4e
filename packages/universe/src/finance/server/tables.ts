export type Row = Record<string, unknown>;

/** Rows as JSON, with every column in every row. Ten decimals keep a price exact and short. */
export function toJson(rows: readonly Row[]): string {
  const blank = Object.fromEntries(rows.flatMap((row) => Object.keys(row).map((column) => [column, null])));
  return JSON.stringify(
    rows.map((row) => ({ ...blank, ...row })),
    (_, value: unknown) => (typeof value === "number" ? Number(value.toFixed(10)) : (value ?? null)),
  );
}

/** A time that Yahoo gives in seconds, in UTC but with no zone written. */
function timeText(seconds: unknown): string | null {
  return typeof seconds === "number" ? new Date(seconds * 1000).toISOString().slice(0, -1) : null;
}

/** Gives columns their titles, and writes out those that hold a date. */
export function titled(row: Row, titles: Record<string, string>): Row {
  return Object.fromEntries(
    Object.entries(row).map(([key, value]) => [titles[key] ?? key, key.endsWith("Date") ? timeText(value) : value]),
  );
}
