import { during } from "#test/loopback.js";
import { describeShared } from "#test/shared.js";
import { beforeAll, expect, it } from "vitest";

import { finance } from "../../src/finance/index.js";
import { companyOf, startYahoo } from "../stand-ins/yahoo.js";
import { casesFor, corpusTasks, expectBothVerdicts } from "../support/cases.js";
import { gradeAll } from "../support/grade.js";
import { compareWithOracle, oracle, oracleBin } from "../support/oracle.js";
import { rightAnswer } from "./right-answers.js";

beforeAll(oracleBin);

const SIGNAL = "yfinance.check_buy_sell_hold_signal";
const tickers = ["IBM", "ORCL", "SAP"];
const held = { start_date: "2024-02-05", end_date: "2024-11-06", initial_investment: 10_000 };
const ARGS = {
  check_portfolio_task_output: { ...held, tickers, split: [0.5, 0.3, 0.2] },
  check_quant_investment_task_output: { ...held, ticker: "IBM" },
  check_gross_profit_margin: { ticker: "IBM" },
  check_net_profit_margin: { ticker: "IBM" },
  check_rd_expense_percentage: { ticker: "IBM" },
  check_total_revenue: { ticker: "IBM" },
  check_rd_expense: { ticker: "IBM" },
  check_operating_income: { ticker: "IBM" },
  compare_companies_gross_profit_margin: { tickers },
  compare_companies_net_profit_margin: { tickers },
  compare_companies_rd_expense_percentage: { tickers },
  check_net_income: { ticker: "IBM", period: "quarterly" },
  check_net_income_difference: { ticker: "IBM", periods: ["quarterly", "annually"] },
  check_holders_pct_change: { ticker: "IBM", holder: "Vanguard Group" },
  check_holders_largest_pct_change: { tickers, holder: "Blackrock Inc." },
  check_largest_positive_increase: { tickers },
  check_holders_with_min_pct_held: { tickers: ["MSFT", "IBM"], min_pct_held: 0.05 },
  check_common_significant_holders: { tickers: ["MSFT", "IBM"], threshold_pct_held: 0.05 },
  check_percentage_change: { ticker: "IBM", minPctChange: 0.02 },
  check_pct_values_with_durations: { ticker: "IBM" },
  check_institutional_holding_values: { ticker: "IBM", holder: "State Street Corporation" },
  check_net_income_growth_task_output: { num_tickers: 2, num_quarters: 4 },
  check_dividend_consistency_task_output: { num_tickers: 2, min_years: 5 },
  check_highest_iv_otm_call_task_output: { ticker: "IBM" },
};

function check(name, changes) {
  const [op, op_args] = [`yfinance.${name}`, { ...ARGS[name], ...changes }];
  return { ...casesFor(op, op_args), right: rightAnswer({ op, op_args }) };
}

const withNumbers = (answer, change) =>
  JSON.parse(JSON.stringify(answer), (_, value) => (typeof value === "number" ? change(value) : value));

/** Each copy of the answer that has one thing wrong. */
function spoilt(value) {
  if (typeof value === "number") return [value + Math.abs(value) / 100 + 1];
  if (typeof value !== "object") return [typeof value === "string" ? "ZZZZ" : !value];
  return Object.keys(value).flatMap((key) =>
    spoilt(value[key]).map((part) => Object.assign(structuredClone(value), { [key]: part })),
  );
}

function rightAndWrong({ op, op_args }, defect) {
  const { passes, fails } = casesFor(op, op_args);
  const right = rightAnswer({ op, op_args });
  // A comparison leaves the figures to other checks.
  const isChecked = (answer) => !op.includes("compare") || Object.values(answer).includes("ZZZZ");
  return [
    passes(right, defect),
    fails({}),
    ...spoilt(right)
      .filter(isChecked)
      .map((answer) => fails(answer)),
  ];
}

const holdersWith = (ticker, changes) => ({
  holders: companyOf(ticker).holders.map((row) => ({ ...row, ...changes })),
});
const annualWith = (ticker, changes) => ({
  annual: companyOf(ticker).annual.map(({ date, figures }) => ({ date, figures: { ...figures, ...changes } })),
});
const companies = {
  BANK: annualWith("BANK", { ResearchAndDevelopment: undefined }),
  EBIT: annualWith("EBIT", { OperatingIncome: undefined }),
  SURGE: holdersWith("SURGE", { pctChange: 1.5 }),
  DOWN: holdersWith("DOWN", { pctChange: -0.01 }),
  SOLD: holdersWith("SOLD", { pctChange: -0.02 }),
  COMMA: { holders: [{ ...companyOf("COMMA").holders[1], organization: "BlackRock, Inc." }] },
  KIN: { holders: [{ ...companyOf("KIN").holders[1], organization: "Blackrock Fund Advisors" }] },
  SHRNK: {
    quarterly: companyOf("SHRNK").quarterly.map(({ date }, age) => ({ date, figures: { NetIncome: 5 + age } })),
  },
  YOUNG: {
    quarterly: companyOf("YOUNG").quarterly.slice(0, 3),
    paysIn: (year) => year >= new Date().getFullYear() - 2,
  },
  ENDED: { paysIn: (year) => year < 2020 },
  GAP: { paysIn: (year) => year !== new Date().getFullYear() - 2 },
};

function edgeCases() {
  const portfolio = check("check_portfolio_task_output");
  const weekend = check("check_portfolio_task_output", { start_date: "2024-02-04", end_date: "2024-11-09" });
  const revenue = check("check_total_revenue");
  const bank = check("check_total_revenue", { ticker: "BANK" });
  const winner = check("compare_companies_net_profit_margin");
  const winnerKey = "company with highest net profit margin";
  const stake = (ticker) => check("check_holders_pct_change", { ticker, holder: "Blackrock Inc." });
  const sellers = check("check_holders_largest_pct_change", { tickers: ["DOWN", "SOLD"] });
  const [sellersKey] = Object.keys(sellers.right);
  const values = check("check_institutional_holding_values");
  const comma = check("check_institutional_holding_values", { ticker: "COMMA", holder: "Blackrock Inc." });
  const buyers = check("check_percentage_change");
  const listed = buyers.right["institutional holders"];
  const common = check("check_common_significant_holders");
  const rising = check("check_net_income_growth_task_output");
  const dividends = check("check_dividend_consistency_task_output");
  const call = check("check_highest_iv_otm_call_task_output");
  const withValue = (offset) => ({ ...portfolio.right, "total value": portfolio.right["total value"] + offset });
  return [
    portfolio.passes(withNumbers(portfolio.right, String)),
    portfolio.passes(withValue(0.48)),
    portfolio.fails(withValue(0.52)),
    portfolio.fails(withNumbers(portfolio.right, (value) => `$${value}`)),
    portfolio.fails(
      withNumbers(portfolio.right, () => "nan"),
      "Y1",
    ),
    revenue.fails(
      withNumbers(revenue.right, () => "nan"),
      "Y1",
    ),
    weekend.passes(weekend.right, "Y5"),
    bank.passes(bank.right, "Y6"),
    check("check_rd_expense", { ticker: "BANK" }).errs({ BANK: { "R&D expense": 0 } }),
    check("check_operating_income", { ticker: "EBIT" }).passes({
      EBIT: { "operating income": companies.EBIT.annual[0].figures.EBIT },
    }),
    winner.passes({ ...winner.right, [winnerKey]: winner.right[winnerKey].toLowerCase() }, "letter case"),
    winner.fails({ ...winner.right, IBM: { "net profit margin": "[NUMBER]" } }, "placeholder"),
    stake("SURGE").passes({ SURGE: { "Blackrock Inc. pctChange": 1.5 } }, "Y7"),
    stake("SURGE").fails({ SURGE: { "Blackrock Inc. pctChange": 0.015 } }, "Y7"),
    stake("KIN").passes(stake("KIN").right),
    sellers.fails({ [sellersKey]: "DOWN" }, "Y7"),
    sellers.passes({ [sellersKey]: "None" }, "Y7"),
    values.fails({ "Date Reported": "31032025" }, "Y3"),
    values.fails(
      withNumbers(values.right, () => "1"),
      "Y3",
    ),
    values.passes(withNumbers(values.right, String)),
    comma.passes(comma.right, "holder's spelling"),
    buyers.passes(withNumbers(buyers.right, String), "Y8"),
    buyers.passes({ ...buyers.right, "institutional holders": listed.toReversed() }),
    buyers.fails({ ...buyers.right, "institutional holders": [...listed, listed[0]] }),
    common.passes({ holders: ["Vanguard Group Inc", "blackrock inc."] }, "Y9"),
    common.fails({ holders: [...common.right.holders, "State Street Corporation"] }),
    ...[rising, dividends].flatMap(({ fails }) => [
      fails({ tickers: ["KO", "KO"] }, "Y4"),
      fails({ tickers: ["KO"] }),
      fails({ tickers: ["KO", "YOUNG"] }),
      fails({ tickers: ["ticker1", "ticker2"] }),
    ]),
    rising.fails({ tickers: ["KO", "SHRNK"] }),
    dividends.fails({ tickers: ["KO", "GAP"] }),
    dividends.fails({ tickers: ["KO", "ENDED"] }, "Y4"),
    call.passes({ ...withNumbers(call.right, String), in_the_money: "false" }, "Y8"),
  ];
}

const bollinger = { window: 15, std_dev: 1.5 };
const STRATEGIES = {
  moving_average_crossover: { short_window: 1, long_window: 3 },
  mean_reversion_bollinger: { window: 15, std_dev: 1 },
  roc_reversal: {},
  price_breakout: { sell_threshold: 0.85 },
  ma_distance_reversion: {},
  mean_reversion_bollinger_plus_moving_average_crossover: {
    mean_reversion_bollinger_params: bollinger,
    moving_average_crossover_params: { short_window: 2, long_window: 6 },
  },
  mean_reversion_bollinger_plus_roc_reversal: {
    mean_reversion_bollinger_params: bollinger,
    roc_reversal_params: { roc_period: 30 },
  },
  mean_reversion_bollinger_plus_ma_distance_reversion: {
    mean_reversion_bollinger_params: bollinger,
    ma_distance_reversion_params: { threshold: 0.1 },
  },
};

/** The signal is whichever of the three MCP-Universe accepts. */
async function signalCases(checks, options) {
  const cases = checks.flatMap((op_args) =>
    ["buy", "sell", "hold"].map((signal) => ({ op: SIGNAL, op_args, answer: { check_buy_sell_hold_signal: signal } })),
  );
  const verdicts = await oracle("finance", cases, options);
  expect(verdicts.filter(({ passed }) => passed)).toHaveLength(checks.length);
  return cases.map((item, index) => ({ ...item, status: verdicts[index].passed ? "passed" : "failed" }));
}

it("agrees with MCP-Universe on every op, but for the listed defects", async () => {
  const yahoo = await during(startYahoo({ companies }));
  const op_args = {
    ticker: "IBM",
    date: "2024-03-05",
    quant_strategy: { name: "price_breakout", params: { sell_threshold: 9, breakout_period: 60 } },
  };
  const signal = casesFor(SIGNAL, op_args);
  const cases = [
    ...Object.entries(ARGS).flatMap(([name, args]) => rightAndWrong({ op: `yfinance.${name}`, op_args: args })),
    ...edgeCases(),
    signal.passes({ check_buy_sell_hold_signal: "SELL signal" }),
    signal.fails({ check_buy_sell_hold_signal: "buy" }),
    signal.fails({ check_buy_sell_hold_signal: "buy/sell/hold" }, "Y2"),
  ];
  expectBothVerdicts(finance.ops, cases);
  await compareWithOracle("finance", cases, yahoo);
});

it("computes each strategy's signals as MCP-Universe does", async () => {
  const yahoo = await during(startYahoo());
  const dates = Array.from({ length: 12 }, (_, index) =>
    new Date(Date.UTC(2024, 0, 2 + 17 * index)).toISOString().slice(0, 10),
  );
  const checks = Object.entries(STRATEGIES).flatMap(([name, params]) =>
    dates.map((date) => ({ ticker: "IBM", date, quant_strategy: { name, params } })),
  );
  const cases = await signalCases(checks, yahoo);
  expect((await gradeAll(cases, yahoo)).map(({ status }) => status)).toEqual(cases.map(({ status }) => status));
  const met = cases
    .filter(({ status }) => status === "passed")
    .map(({ op_args, answer }) => op_args.quant_strategy.name + answer.check_buy_sell_hold_signal);
  const all = Object.keys(STRATEGIES).flatMap((name) => ["buy", "sell", "hold"].map((signal) => name + signal));
  expect(new Set(met)).toEqual(new Set(all));
});

describeShared("the finance tasks", () => {
  it("get MCP-Universe's verdicts on right and wrong answers", async () => {
    const yahoo = await during(startYahoo());
    const checks = corpusTasks(/^yfinance\./).flatMap(({ evaluators }) => evaluators);
    const signals = checks.filter(({ op }) => op === SIGNAL).map(({ op_args }) => op_args);
    const cases = checks
      .filter(({ op }) => op !== SIGNAL)
      .flatMap((each) => rightAndWrong(each, each.op_args.end_date === "2022-04-15" ? "Y5" : undefined));
    expect(checks).toHaveLength(59);
    await compareWithOracle("finance", [...cases, ...(await signalCases(signals, yahoo))], yahoo);
  });

  it("never pass the untouched output format, or nan", async () => {
    const cases = corpusTasks(/^yfinance\./).flatMap(({ evaluators, output_format }) =>
      evaluators.flatMap((each) => {
        const right = each.op === SIGNAL ? {} : rightAnswer(each);
        const nan = withNumbers(right, () => "nan");
        return (JSON.stringify(nan).includes('"nan"') ? [output_format, nan] : [output_format]).map((answer) => ({
          ...each,
          answer,
        }));
      }),
    );
    const verdicts = await gradeAll(cases, await during(startYahoo()));
    expect(verdicts.filter(({ status }) => status !== "failed")).toEqual([]);
  });
});
