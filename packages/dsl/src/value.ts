/** JSON, with a `bigint` for each integer that a double cannot hold exactly. */
export type Value = null | boolean | number | bigint | string | Value[] | ValueRecord;

export interface ValueRecord {
  [key: string]: Value;
}

export type JsonSchema = Record<string, unknown>;

export function isRecord(value: unknown): value is ValueRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
