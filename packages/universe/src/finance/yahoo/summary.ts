import { z } from "@alidade/core";
import { isRecord } from "@alidade/dsl";

import type { Network } from "../../shared/http.js";
import { askYahoo } from "./ask.js";
import { NoData, symbolOf, YAHOO } from "./service.js";

/** Yahoo wraps some numbers as `{raw, fmt}`, and writes a missing one as `{}`. */
function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrapped);
  if (!isRecord(value)) return value ?? undefined;
  if ("raw" in value) return value.raw;
  const fields = Object.entries(value).filter(([key]) => key !== "maxAge");
  return fields.length > 0 ? Object.fromEntries(fields.map(([key, field]) => [key, unwrapped(field)])) : undefined;
}

/** The modules of Yahoo's summary of a company that `modules` names, each read by its schema. */
export async function summary<Modules extends z.ZodRawShape>(
  network: Network,
  ticker: string,
  modules: Modules,
): Promise<z.infer<z.ZodObject<Modules>>> {
  const url = `${YAHOO.url}/v10/finance/quoteSummary/${symbolOf(ticker)}`;
  const query = { modules: Object.keys(modules).join(), formatted: "false" };
  const result = z.preprocess((value) => unwrapped(value) ?? {}, z.object(modules));
  const shape = z.object({ quoteSummary: z.object({ result: z.tuple([result]) }) });
  return (await askYahoo(network, { url, query, shape })).quoteSummary.result[0];
}

const holding = z.object({
  /** In seconds. */
  reportDate: z.number(),
  organization: z.string(),
  pctHeld: z.number().optional(),
  position: z.number().optional(),
  value: z.number().optional(),
  pctChange: z.number().optional(),
});
export type Holding = z.infer<typeof holding>;
const ownership = z.object({ ownershipList: z.array(holding).default([]) }).optional();

/** The largest holders, largest first. `pctHeld` and `pctChange` are fractions. */
export async function holders(network: Network, ticker: string, kind: "institution" | "fund"): Promise<Holding[]> {
  const module = `${kind}Ownership`;
  const list = (await summary(network, ticker, { [module]: ownership }))[module]?.ownershipList;
  if (!list?.length) throw new NoData(`No ${kind} is listed as holding ${ticker}.`);
  return list;
}
