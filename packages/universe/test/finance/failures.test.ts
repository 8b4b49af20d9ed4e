import { join } from "node:path";

import { expect, it } from "vitest";

import { during } from "#test/loopback.js";
import { startYahoo } from "../stand-ins/yahoo.js";
import { diagnose, grade, gradeAll, gradingProject } from "../support/grade.js";
import { rightAnswer } from "./right-answers.js";

function solved(name, op_args) {
  const check = { op: `yfinance.${name}`, op_args };
  return { ...check, answer: rightAnswer(check) };
}

const held = { start_date: "2024-02-05", end_date: "2024-11-06", initial_investment: 1000 };
const trade = solved("check_quant_investment_task_output", { ...held, ticker: "IBM" });
const stake = solved("check_holders_pct_change", { ticker: "IBM", holder: "Vanguard Group" });
const everySource = [
  trade,
  stake,
  solved("check_total_revenue", { ticker: "IBM" }),
  solved("check_dividend_consistency_task_output", { num_tickers: 1, min_years: 3 }),
  solved("check_net_income_growth_task_output", { num_tickers: 1, num_quarters: 3 }),
  solved("check_highest_iv_otm_call_task_output", { ticker: "IBM" }),
];

it.each([403, 404, 429, 503])("errs while Yahoo answers %i", async (status) => {
  const yahoo = await during(startYahoo());
  yahoo.outage = status;
  expect((await gradeAll(everySource, yahoo)).map((verdict) => verdict.status)).toEqual(
    everySource.map(() => "errored"),
  );
});

it("opens a new session when Yahoo ends the old one", async () => {
  const yahoo = await during(startYahoo());
  await grade(stake, yahoo);
  yahoo.endSession();
  expect(await grade(stake, yahoo)).toMatchObject({ status: "passed" });
});

it("errs when the task's own ticker or holder is unknown, or its day is ahead", async () => {
  const changed = (check, changes) => ({ ...check, op_args: { ...check.op_args, ...changes } });
  const cases = [
    changed(trade, { ticker: "ZZZZ" }),
    changed(stake, { holder: "Nobody" }),
    changed(trade, { end_date: "2099-01-05" }),
  ];
  expect(await gradeAll(cases, await during(startYahoo()))).toEqual(
    ["symbol may be delisted", "no report by Nobody", "still ahead"].map((words) => ({
      status: "errored",
      reason: expect.stringContaining(words),
    })),
  );
});

it("replays its look-ups without Yahoo", async () => {
  const yahoo = await during(startYahoo());
  const { run, cwd } = gradingProject(everySource, yahoo);
  const recording = join(cwd, "run.jsonl");
  await run({ record: recording });
  yahoo.outage = 503;
  expect((await run({ replay: recording })).summary).toMatchObject({ passed: everySource.length });
});

it("loads enough history for a long average", async () => {
  const quant_strategy = { name: "price_breakout", params: { breakout_period: 200, sell_threshold: 9 } };
  const op_args = { ticker: "IBM", date: "2024-03-05", quant_strategy };
  const check = { op: "yfinance.check_buy_sell_hold_signal", op_args, answer: { check_buy_sell_hold_signal: "sell" } };
  expect(await grade(check, await during(startYahoo()))).toMatchObject({ status: "passed" });
});

it.each([
  ["check_portfolio_task_output", { ...held, tickers: ["A", "B"], split: [0.5, 0.6] }, "adding up to 1"],
  ["check_quant_investment_task_output", { ...held, ticker: "A", end_date: "2023-02-30" }, "YYYY-MM-DD"],
  ["check_quant_investment_task_output", { ...held, ticker: "A", end_date: "2023-02-03" }, "before `start_date`"],
  ["check_buy_sell_hold_signal", { ticker: "A", date: "2024-03-05", quant_strategy: { name: "luck" } }, "name"],
  [
    "check_buy_sell_hold_signal",
    { ticker: "A", date: "2024-03-05", quant_strategy: { name: "roc_reversal", params: { roc_perod: 3 } } },
    "roc_perod",
  ],
  ["check_net_income", { ticker: "A", period: "monthly" }, "period"],
])("refuses bad arguments to %s", async (name, op_args, words) => {
  const found = await diagnose([{ op: `yfinance.${name}`, op_args }]);
  expect(found).toContainEqual(expect.objectContaining({ severity: "error", message: expect.stringContaining(words) }));
});

it("warns of a day on which exchanges are closed", async () => {
  const closed = ["2008-03-21", "2019-04-19", "2022-04-15", "2024-03-29", "2025-04-18", "2038-04-23", "2024-06-01"];
  const cases = [...closed, "2022-04-08", "2024-06-03"].map((end_date) => ({
    ...trade,
    op_args: { ...trade.op_args, start_date: "2008-01-02", end_date },
  }));
  const found = await diagnose(cases);
  expect(found.map(({ code, message }) => [code, message.slice(0, 10)])).toEqual(
    closed.map((day) => ["check-differs", day]),
  );
});
