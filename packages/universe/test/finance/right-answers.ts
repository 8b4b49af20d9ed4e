import { closeOf, companyOf, REPORT_DAY } from "../stand-ins/yahoo.js";

const growth = (ticker, from, to) => closeOf(ticker, to).adjusted / closeOf(ticker, from).adjusted;
const cents = (value) => Number(value.toFixed(2));
const best = (tickers, score) => tickers.toSorted((a, b) => score(b) - score(a))[0];
const byTicker = (tickers, key, read) => Object.fromEntries(tickers.map((ticker) => [ticker, { [key]: read(ticker) }]));

const figure =
  (name, period = "annual") =>
  (ticker) =>
    companyOf(ticker)[period][0].figures[name];
const margin = (name) => (ticker) => cents((figure(name)(ticker) / figure("TotalRevenue")(ticker)) * 100);
const net = (period) => figure("NetIncomeCommonStockholders", period === "annually" ? "annual" : period);
const one =
  (key, read) =>
  ({ ticker }) =>
    byTicker([ticker], key, read);
const compared =
  (word, key, read) =>
  ({ tickers }) => ({ ...byTicker(tickers, key, read), [`company with ${word} ${key}`]: best(tickers, read) });

const holding = (ticker, holder) =>
  companyOf(ticker).holders.find(({ organization }) => organization.startsWith(holder));
const changeOf = (holder) => (ticker) => holding(ticker, holder).pctChange;
const LARGEST = ["Vanguard Group Inc", "Blackrock Inc."];
const chosen = ({ num_tickers }) => ({ tickers: ["KO", "PG", "JNJ"].slice(0, num_tickers) });

const SOLVERS = {
  check_portfolio_task_output({ tickers, split, start_date, end_date, initial_investment }) {
    const factor = tickers.reduce(
      (total, ticker, index) => total + split[index] * growth(ticker, start_date, end_date),
      0,
    );
    return { "total value": cents(initial_investment * factor), "total percentage return": cents((factor - 1) * 100) };
  },
  check_quant_investment_task_output: ({ ticker, start_date, end_date, initial_investment }) => ({
    date: start_date,
    earn: cents(initial_investment * (growth(ticker, start_date, end_date) - 1)),
  }),
  check_gross_profit_margin: one("gross profit margin", margin("GrossProfit")),
  check_net_profit_margin: one("net profit margin", margin("NetIncomeCommonStockholders")),
  check_rd_expense_percentage: one("R&D expense percentage", margin("ResearchAndDevelopment")),
  check_total_revenue: one("total revenue", figure("TotalRevenue")),
  check_rd_expense: one("R&D expense", figure("ResearchAndDevelopment")),
  check_operating_income: one("operating income", figure("OperatingIncome")),
  compare_companies_gross_profit_margin: compared("higher", "gross profit margin", margin("GrossProfit")),
  compare_companies_net_profit_margin: compared("highest", "net profit margin", margin("NetIncomeCommonStockholders")),
  compare_companies_rd_expense_percentage: compared(
    "higher",
    "R&D expense percentage",
    margin("ResearchAndDevelopment"),
  ),
  check_net_income: ({ ticker, period }) => byTicker([ticker], `net income common stockholders ${period}`, net(period)),
  check_net_income_difference: one("difference", (ticker) => net("annually")(ticker) - net("quarterly")(ticker)),
  check_holders_pct_change: ({ ticker, holder }) => byTicker([ticker], `${holder} pctChange`, changeOf(holder)),
  check_holders_largest_pct_change: ({ tickers, holder }) => ({
    [`company with largest positive increase in ${holder}'s reported stake`]: best(tickers, changeOf(holder)),
  }),
  check_largest_positive_increase: ({ tickers }) => ({
    ...byTicker(tickers, "pctChange", changeOf("Blackrock")),
    "company with largest positive increase": best(tickers, changeOf("Blackrock")),
  }),
  check_holders_with_min_pct_held: () => ({ companies: LARGEST }),
  check_common_significant_holders: () => ({ holders: LARGEST }),
  check_percentage_change({ ticker }) {
    const rows = LARGEST.map((holder) => holding(ticker, holder));
    return {
      "institutional holders": rows.map(({ organization, value, pctChange }) => ({
        institution: organization,
        value,
        pctChange,
      })),
      "aggregate market value": rows[0].value + rows[1].value,
    };
  },
  check_pct_values_with_durations: ({ ticker }) => ({
    "Date Reported": "31032025",
    "7-day percentage change": cents((growth(ticker, REPORT_DAY, "2025-04-07") - 1) * 100),
    "30-day percentage change": cents((growth(ticker, REPORT_DAY, "2025-04-30") - 1) * 100),
  }),
  check_institutional_holding_values({ ticker, holder }) {
    const { position, value } = holding(ticker, holder);
    const worth = position * closeOf(ticker, REPORT_DAY).close;
    return {
      "Date Reported": "31032025",
      "originally reported value": value,
      "calculated market value": cents(worth),
      "absolute difference": cents(Math.abs(value - worth)),
    };
  },
  check_net_income_growth_task_output: chosen,
  check_dividend_consistency_task_output: chosen,
  check_highest_iv_otm_call_task_output: ({ ticker }) => ({
    ticker,
    expiration: "2099-01-16",
    strike: 350,
    implied_volatility: 1.25,
    last_price: 1,
    bid: 0.95,
    ask: 1.05,
    in_the_money: false,
  }),
};

/** An answer that is right on the stand-in's data, for any finance check but the signal's. */
export const rightAnswer = ({ op, op_args }) => SOLVERS[op.replace("yfinance.", "")](op_args);
