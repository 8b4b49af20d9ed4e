import { createHash } from "node:crypto";

import { serve } from "#test/stand-in.js";

const DAY = 86_400;
const CRUMB = "stand-in/crumb";
const CLOSURES = new Set(["2022-04-15", "2025-01-09"]);

const secondsOf = (day) => Date.parse(day) / 1000;
const dayOf = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 10);
const seedOf = (text) => createHash("sha256").update(text).digest().readUInt16BE() / 65_536;
const wrapped = (raw) => ({ raw, fmt: String(raw) });
const isTradingDay = (day) => new Date(day).getUTCDay() % 6 !== 0 && !CLOSURES.has(day);

export const REPORT_DAY = "2025-03-31";

/** The close of `day`, or of the last trading day before it. The adjustment for dividends shrinks with time. */
export function closeOf(ticker, day) {
  if (!isTradingDay(day)) return closeOf(ticker, dayOf(secondsOf(day) - DAY));
  const t = secondsOf(day) / DAY + 1000 * seedOf(ticker);
  const close = Math.fround(150 * Math.exp(0.2 * Math.sin(t / 11) + 0.1 * Math.sin(t / 3.7) + 0.03 * Math.sin(t * t)));
  return { close, adjusted: Math.fround(close * Math.exp((secondsOf(day) / DAY - 30_000) / 20_000)) };
}

function holdersOf(ticker) {
  const rows = [
    ["Vanguard Group Inc", 0.09, 0.03 + seedOf(`V${ticker}`) / 50],
    ["Blackrock Inc.", 0.07, 0.021 + seedOf(`B${ticker}`) / 50],
    ["State Street Corporation", ticker === "MSFT" ? 0.06 : 0.04, -0.01],
    ["Berkshire Hathaway, Inc", 0.02, 0],
  ];
  return rows.map(([organization, pctHeld, change]) => {
    const position = Math.round(pctHeld * 1e10);
    return { organization, pctHeld, position, value: position * 201, pctChange: Number(change.toFixed(4)) };
  });
}

/** Newest first, and rising with time. */
function statementsOf(ticker, days, size) {
  return days.map((date, age) => {
    const revenue = size * (1 + seedOf(ticker) - age / 10);
    const part = (name, share) => Math.round(revenue * (share + seedOf(name + ticker) / 10));
    const net = part("net", 0.15);
    const figures = {
      TotalRevenue: Math.round(revenue),
      GrossProfit: part("gross", 0.5),
      ResearchAndDevelopment: part("research", 0.1),
      OperatingIncome: part("operating", 0.3),
      EBIT: part("ebit", 0.32),
      NetIncome: net + 1e6,
      NetIncomeCommonStockholders: net,
      DilutedEPS: 6.08,
      DilutedNIAvailtoComStockholders: net,
      TotalAssets: part("assets", 2),
      NetPPE: part("plant", 0.4),
      FreeCashFlow: part("cash", 0.2),
    };
    return { date, figures };
  });
}

/** Everything about a ticker follows from its letters. */
export function companyOf(ticker) {
  return {
    holders: holdersOf(ticker),
    reportDay: REPORT_DAY,
    timeZone: "America/New_York",
    annual: statementsOf(ticker, ["2024-12-31", "2023-12-31", "2022-12-31"], 1e11),
    quarterly: statementsOf(ticker, ["2025-03-31", "2024-12-31", "2024-09-30", "2024-06-30", "2024-03-31"], 3e10),
    paysIn: () => true,
    expiries: ["2099-01-16", "2099-02-20"],
    // The first is in the money at any price that `closeOf` gives.
    calls: [
      [50, 3.5],
      [300, 0.61],
      [350, 1.25],
      [400, 0.98],
    ].map(([strike, impliedVolatility]) => ({
      contractSymbol: `${ticker}990116C${strike}`,
      strike,
      currency: "USD",
      lastPrice: 350 / strike,
      change: 0,
      percentChange: 0,
      openInterest: 12,
      bid: 0.95,
      ask: 1.05,
      contractSize: "REGULAR",
      lastTradeDate: 1_748_615_400,
      impliedVolatility,
      inTheMoney: strike === 50,
    })),
  };
}

function chart(ticker, company, { period1, period2, range, interval }, now) {
  const days = [];
  const last = Math.min(now, range ? now : Number(period2));
  const first = Math.max(secondsOf("2012-01-02"), range ? now - 7 * DAY : Number(period1));
  // A bar is stamped with the opening, here 14:30 UTC all year.
  const opening = (day) => secondsOf(day) + 14.5 * 3600;
  for (let time = secondsOf(dayOf(first)); time < last; time += DAY) {
    const day = dayOf(time);
    if (isTradingDay(day) && opening(day) >= first && opening(day) < last) days.push(day);
  }
  const isMonday = (day) => new Date(day).getUTCDay() === 1;
  const shown = range ? days.slice(-1) : interval === "1wk" ? days.filter(isMonday) : days;
  const closes = shown.map((day) => closeOf(ticker, day));
  const scaled = (factor) => closes.map(({ close }) => close * factor);
  const isPayDay = (day) => /-(02|05|08|11)-(0[89]|1[0-4])/.test(day) && new Date(day).getUTCDay() === 3;
  const events = (isOn, details) =>
    Object.fromEntries(days.filter(isOn).map((day) => [opening(day), { ...details, date: opening(day) }]));
  const quote = {
    open: scaled(0.99),
    high: scaled(1.02),
    low: scaled(0.97),
    close: scaled(1),
    volume: closes.map(() => 5e6),
  };
  const meta = {
    currency: "USD",
    symbol: ticker,
    instrumentType: "EQUITY",
    exchangeTimezoneName: company.timeZone,
    priceHint: 2,
    validRanges: ["1d", "5d", "1mo", "3mo", "6mo", "1y", "2y", "5y", "10y", "ytd", "max"],
  };
  if (shown.length === 0) return { meta, indicators: { quote: [{}], adjclose: [{}] } };
  return {
    meta,
    timestamp: shown.map(opening),
    events: {
      dividends: events((day) => isPayDay(day) && company.paysIn(Number(day.slice(0, 4))), { amount: 0.25 }),
      splits: events((day) => day === "2020-08-31", { numerator: 4, denominator: 1, splitRatio: "4:1" }),
    },
    indicators: { quote: [quote], adjclose: [{ adjclose: closes.map(({ adjusted }) => adjusted) }] },
  };
}

function summaryModules(ticker, { holders, reportDay }, now) {
  const reportDate = wrapped(secondsOf(reportDay));
  const ownershipList = holders.map(({ organization, ...numbers }) => ({
    maxAge: 1,
    reportDate,
    organization,
    ...Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, wrapped(value)])),
  }));
  const grade = (firm, daysAgo, toGrade) => {
    const epochGradeDate = secondsOf(dayOf(now)) - daysAgo * DAY;
    return { epochGradeDate, firm, toGrade, fromGrade: "Hold", action: "main" };
  };
  const insider = { maxAge: 1, name: "DOE JANE", relation: "Director", url: "", transactionDescription: "Sale" };
  const sale = {
    maxAge: 1,
    filerName: "DOE JANE",
    filerRelation: "Director",
    filerUrl: "",
    moneyText: "",
    ownership: "D",
  };
  return {
    institutionOwnership: { maxAge: 1, ownershipList },
    fundOwnership: { maxAge: 1, ownershipList: ownershipList.slice(0, 1) },
    majorHoldersBreakdown: {
      maxAge: 1,
      insidersPercentHeld: 0.02,
      institutionsPercentHeld: 0.63,
      institutionsCount: 6920,
    },
    insiderTransactions: {
      maxAge: 1,
      transactions: [
        { ...sale, shares: wrapped(100), value: wrapped(20_100), transactionText: "Sale", startDate: reportDate },
        { ...sale, shares: wrapped(50), transactionText: "", startDate: reportDate },
      ],
    },
    insiderHolders: {
      maxAge: 1,
      holders: [
        { ...insider, latestTransDate: reportDate, positionDirect: wrapped(900), positionDirectDate: reportDate },
      ],
    },
    netSharePurchaseActivity: {
      maxAge: 1,
      period: "6m",
      buyInfoCount: 2,
      buyInfoShares: 400,
      sellInfoCount: 1,
      sellInfoShares: 100,
      netInfoCount: 3,
      netInfoShares: 300,
      netPercentInsiderShares: 0.001,
      totalInsiderShares: 300_000,
    },
    recommendationTrend: {
      maxAge: DAY,
      trend: [{ period: "0m", strongBuy: 7, buy: 21, hold: 16, sell: 2, strongSell: 1 }],
    },
    upgradeDowngradeHistory: {
      maxAge: DAY,
      history: [
        grade("North", 5, "Buy"),
        grade("North", 50, "Sell"),
        grade("South", 100, "Buy"),
        grade("West", 900, "Sell"),
      ],
    },
    assetProfile: { maxAge: DAY, sector: "Technology", fullTimeEmployees: 164_000 },
    summaryDetail: { maxAge: 1, dividendRate: 1, toCurrency: null },
    defaultKeyStatistics: { maxAge: 1, sharesOutstanding: 1e10 },
    financialData: { maxAge: DAY, currentPrice: 201 },
    quoteType: { maxAge: 1, quoteType: "EQUITY", longName: `${ticker} Inc.` },
  };
}

function timeSeries(ticker, company, types) {
  return types.split(",").map((type) => {
    const [, period, name] = /^(annual|quarterly|trailing)(.*)$/.exec(type);
    const reported = (company?.[period] ?? []).filter(({ figures }) => figures[name] !== undefined).toReversed();
    const meta = { symbol: [ticker], type: [type] };
    if (reported.length === 0) return { meta };
    const points = reported.map(({ date, figures }) => ({
      asOfDate: date,
      periodType: period === "annual" ? "12M" : "3M",
      currencyCode: "USD",
      reportedValue: wrapped(figures[name]),
    }));
    return { meta, timestamp: reported.map(({ date }) => secondsOf(date)), [type]: points };
  });
}

function news(ticker) {
  const canonicalUrl = { url: "https://example.com/results" };
  const story = {
    contentType: "STORY",
    title: `${ticker} reports`,
    summary: "Sales rose.",
    description: "",
    canonicalUrl,
  };
  return { data: { tickerStream: { stream: [{ content: story }, { content: { ...story, contentType: "VIDEO" } }] } } };
}

const refusal = (api, status, code, description) =>
  Response.json({ [api]: { result: null, error: { code, description } } }, { status });

/**
 * Yahoo Finance's APIs, with its cookie and crumb. It knows every ticker of up to five letters but ZZZZ.
 * `companies` replaces parts of `companyOf(ticker)`, by ticker. `endSession()` refuses the next crumb.
 */
export async function startYahoo({ companies = {}, now } = {}) {
  let hasEnded = false;
  const standIn = await serve(({ path, query, headers, body }) => {
    const time = Math.floor((now === undefined ? Date.now() : new Date(now).getTime()) / 1000);
    if (path === "/" || path.startsWith("/quote/")) {
      hasEnded = false;
      const cookie = "A3=session; Max-Age=31557600; Domain=.yahoo.com; Path=/; Secure; HttpOnly";
      return new Response("<html></html>", { headers: { "set-cookie": cookie } });
    }
    if (path === "/v1/test/getcrumb") return new Response(CRUMB);
    if (path === "/xhr/ncp") return news(body.serviceConfig.s[0]);

    const ticker = query.symbols ?? path.split("/").at(-1);
    const company =
      /^[A-Z]{1,5}$/.test(ticker) && ticker !== "ZZZZ" ? { ...companyOf(ticker), ...companies[ticker] } : undefined;
    if (path.includes("/timeseries/"))
      return { timeseries: { result: timeSeries(ticker, company, query.type), error: null } };
    if (path.startsWith("/v8/finance/chart/")) {
      if (!company) return refusal("chart", 404, "Not Found", "No data found, symbol may be delisted");
      if (/m$/.test(query.interval))
        return refusal("chart", 422, "Unprocessable Entity", "The requested range must be within the last 60 days.");
      return { chart: { result: [chart(ticker, company, query, time)], error: null } };
    }

    if (hasEnded || query.crumb !== CRUMB || !headers.cookie?.includes("A3=session"))
      return refusal("finance", 401, "Unauthorized", "Invalid Crumb");
    if (path === "/v7/finance/quote")
      return { quoteResponse: { result: [{ symbol: ticker, regularMarketPrice: 201 }], error: null } };
    if (path.startsWith("/v7/finance/options/")) {
      const expirationDates = company?.expiries.map(secondsOf) ?? [];
      const expirationDate = Number(query.date ?? expirationDates[0]);
      const calls = expirationDates.includes(expirationDate) ? company.calls : [];
      const result = {
        underlyingSymbol: ticker,
        expirationDates,
        quote: {},
        options: [{ expirationDate, calls, puts: calls.slice(0, 1) }],
      };
      return { optionChain: { result: company ? [result] : [], error: null } };
    }
    if (!path.startsWith("/v10/finance/quoteSummary/")) return undefined;
    if (!company) return refusal("quoteSummary", 404, "Not Found", `Quote not found for symbol: ${ticker}`);
    const asked = Object.entries(summaryModules(ticker, company, time)).filter(([name]) =>
      query.modules.split(",").includes(name),
    );
    return { quoteSummary: { result: [Object.fromEntries(asked)], error: null } };
  });
  return Object.assign(standIn, { env: { YAHOO_FINANCE_URL: standIn.url }, endSession: () => void (hasEnded = true) });
}
