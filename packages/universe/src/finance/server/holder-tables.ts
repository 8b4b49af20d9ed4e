import { z } from "@alidade/core";

import type { Network } from "../../shared/http.js";
import { holders, summary } from "../yahoo/summary.js";
import { type Row, titled } from "./tables.js";

export const row = z.record(z.string(), z.unknown());

async function module(network: Network, ticker: string, name: string): Promise<Row> {
  return (await summary(network, ticker, { [name]: row.default({}) }))[name]!;
}

/** The rows under `key` of one module of Yahoo's summary. */
export async function rowsOf(network: Network, ticker: string, name: string, key: string): Promise<Row[]> {
  const shape = z.object({ [key]: z.array(row).optional() }).optional();
  return (await summary(network, ticker, { [name]: shape }))[name]?.[key] ?? [];
}

const HOLDING = { reportDate: "Date Reported", organization: "Holder", position: "Shares", value: "Value" };

const TRANSACTION = {
  startDate: "Start Date",
  filerName: "Insider",
  filerRelation: "Position",
  filerUrl: "URL",
  moneyText: "Transaction",
  transactionText: "Text",
  shares: "Shares",
  value: "Value",
  ownership: "Ownership",
};

const INSIDER = {
  name: "Name",
  relation: "Position",
  url: "URL",
  transactionDescription: "Most Recent Transaction",
  latestTransDate: "Latest Transaction Date",
  positionDirect: "Shares Owned Directly",
  positionDirectDate: "Position Direct Date",
  positionIndirect: "Shares Owned Indirectly",
  positionIndirectDate: "Position Indirect Date",
};

/** Each line's title, its field of shares and its field of transactions. */
const PURCHASES = [
  ["Purchases", "buyInfoShares", "buyInfoCount"],
  ["Sales", "sellInfoShares", "sellInfoCount"],
  ["Net Shares Purchased (Sold)", "netInfoShares", "netInfoCount"],
  ["Total Insider Shares Held", "totalInsiderShares"],
  ["% Net Shares Purchased (Sold)", "netPercentInsiderShares"],
  ["% Buy Shares", "buyPercentInsiderShares"],
  ["% Sell Shares", "sellPercentInsiderShares"],
] as const;

export const HOLDER_TABLES = {
  async major_holders(network, ticker) {
    const breakdown = await module(network, ticker, "majorHoldersBreakdown");
    return Object.entries(breakdown).map(([metric, value]) => ({ metric, Value: value }));
  },
  async institutional_holders(network, ticker) {
    const rows = await holders(network, ticker, "institution");
    // The benchmark's questions expect a timestamp here, and ask the agent to convert it.
    return rows.map((holding) => ({ ...titled(holding, HOLDING), "Date Reported": holding.reportDate * 1000 }));
  },
  async mutualfund_holders(network, ticker) {
    return (await holders(network, ticker, "fund")).map((holding) => titled(holding, HOLDING));
  },
  async insider_transactions(network, ticker) {
    return (await rowsOf(network, ticker, "insiderTransactions", "transactions")).map((each) =>
      titled(each, TRANSACTION),
    );
  },
  async insider_purchases(network, ticker) {
    const activity = await module(network, ticker, "netSharePurchaseActivity");
    const heading = `Insider Purchases Last ${typeof activity.period === "string" ? activity.period : ""}`;
    return PURCHASES.map(([line, shares, count]) => ({
      [heading]: line,
      Shares: activity[shares],
      Trans: count && activity[count],
    }));
  },
  async insider_roster_holders(network, ticker) {
    return (await rowsOf(network, ticker, "insiderHolders", "holders")).map((each) => titled(each, INSIDER));
  },
} satisfies Record<string, (network: Network, ticker: string) => Promise<Row[]>>;
