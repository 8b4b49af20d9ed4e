import { InvalidArgumentError, Option } from "commander";

export interface JsonFlag {
  json?: true;
}

export interface StoreFlag {
  store?: string;
}

export interface ServersFlag {
  servers?: string[];
}

export const RUN_ARGUMENT = "a run's id, the start of one, or `last`";

export const jsonOption = (): Option => new Option("--json", "print exactly one JSON document");

export const storeOption = (): Option =>
  new Option("--store <location>", "a SQLite file or a postgres:// URL (default: .alidade/alidade.db)").argParser(text);

export const serversOption = (): Option =>
  new Option("--servers <file>", "a server_list.json or mcpServers file; repeatable").argParser(repeated);

export const queueOption = (description: string): Option => new Option("--queue <url>", description).argParser(text);

export const verboseOption = (): Option => new Option("-v, --verbose", "show each step as it happens");

/** An empty value is usually a shell variable that was not set. */
export function text(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It is empty.");
  return value;
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, text(value)];
}

function numberThat(isValid: (value: number) => boolean, expectation: string): (value: string) => number {
  return (value) => {
    // Number() alone would take "", "0x10" and "Infinity".
    if (/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value) && isValid(Number(value))) return Number(value);
    throw new InvalidArgumentError(`Expected ${expectation}.`);
  };
}

export const count = numberThat((value) => Number.isSafeInteger(value) && value > 0, "a whole number of 1 or more");
export const port = numberThat((value) => Number.isInteger(value) && value <= 65535, "a port from 0 to 65535");
export const amount = numberThat((value) => Number.isFinite(value) && value > 0, "a number above 0, such as 2.5");
export const fraction = numberThat((value) => value <= 1, "a fraction from 0 to 1, such as 0.8 for 80%");

const HOURS_IN = { h: 1, d: 24, w: 168 };

/** In milliseconds. There is no `m`, which could mean minutes or months. */
export function age(value: string): number {
  const [, length, unit] = /^(\d+)([hdw])$/.exec(value) ?? [];
  if (!unit) throw new InvalidArgumentError("Expected hours, days or weeks, such as 12h, 30d or 2w.");
  return Number(length) * HOURS_IN[unit as keyof typeof HOURS_IN] * 3_600_000;
}
