import { type Day, utcDay } from "../../shared/days.js";
import type { Network } from "../../shared/http.js";
import { NoData, symbolOf } from "./service.js";

export interface Statement {
  /** The last day of the period. */
  date: Day;
  /** By title, such as `Total Revenue`. */
  figures: Record<string, number>;
}

/** `dilutedEPS` becomes `Diluted EPS`, as the tasks' questions write it. */
function titleOf(name: string): string {
  const capitalized = name.charAt(0).toUpperCase() + name.slice(1);
  return capitalized.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])/g, " ");
}

/** Newest first. */
export async function statements(
  network: Network,
  ticker: string,
  kind: "financials" | "balance-sheet" | "cash-flow",
  period: "annual" | "quarterly",
): Promise<[Statement, ...Statement[]]> {
  const { fundamentals } = await import("./client.js");
  const [newest, ...older] = (await fundamentals(network, symbolOf(ticker), kind, period))
    .sort((a, b) => b.date.getTime() - a.date.getTime())
    .map(({ date, ...fields }) => {
      const figures = Object.entries(fields).filter((field): field is [string, number] => typeof field[1] === "number");
      return {
        date: utcDay(date),
        figures: Object.fromEntries(figures.map(([name, value]) => [titleOf(name), value])),
      };
    });
  if (!newest) throw new NoData(`There is no ${period} statement for ${ticker}.`);
  return [newest, ...older];
}
