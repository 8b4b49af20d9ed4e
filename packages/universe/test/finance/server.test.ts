import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { z } from "@alidade/core";
import { alidade, project } from "#test/command.js";
import { during } from "#test/loopback.js";
import { specText } from "#test/spec.js";
import { beforeAll, expect, it } from "vitest";

import { tools } from "../../src/finance/server/tools.js";
import { closeOf, startYahoo } from "../stand-ins/yahoo.js";
import { oracleBin } from "../support/oracle.js";
import { rightAnswer } from "./right-answers.js";

beforeAll(oracleBin);

async function call({ env }, name, args) {
  const tool = tools.find((each) => each.name === name);
  return tool.run(tool.input.parse(args), { env, fetch, signal: new AbortController().signal });
}

const ticker = "IBM";
const each = (name, key, values, more) => values.map((value) => [name, { ticker, [key]: value, ...more }]);
const CALLS = [
  ["get_historical_stock_prices", { ticker, start_date: "2020-08-01", end_date: "2020-09-02" }],
  ["get_historical_stock_prices", { ticker, start_date: "2024-02-05", end_date: "2024-03-20", interval: "1wk" }],
  ["get_historical_stock_prices", { ticker, start_date: "2024-02-03", end_date: "2024-02-05" }],
  ["get_historical_stock_prices", { ticker: "TOKYO", start_date: "2024-02-05", end_date: "2024-02-16" }],
  ["get_historical_stock_prices", { ticker: "LDN", start_date: "2024-03-27", end_date: "2024-04-04" }],
  ...["get_stock_info", "get_yahoo_finance_news", "get_stock_actions", "get_option_expiration_dates"].map((name) => [
    name,
    { ticker },
  ]),
  ...each("get_financial_statement", "financial_type", [
    "income_stmt",
    "quarterly_income_stmt",
    "balance_sheet",
    "quarterly_balance_sheet",
    "cashflow",
    "quarterly_cashflow",
  ]),
  ...each("get_holder_info", "holder_type", [
    "major_holders",
    "institutional_holders",
    "mutualfund_holders",
    "insider_transactions",
    "insider_purchases",
    "insider_roster_holders",
  ]),
  ...each("get_option_chain", "option_type", ["calls", "puts"], { expiration_date: "2099-02-20" }),
  ...each("get_recommendations", "recommendation_type", ["recommendations", "upgrades_downgrades"]),
];

/** We leave out a hint to caches, and one ratio that takes a request of its own. */
const LEFT_OUT = new Set(["maxAge", "trailingPegRatio"]);
const comparable = (text) =>
  /^[[{]/.test(text)
    ? JSON.parse(text, (key, value) =>
        LEFT_OUT.has(key) ? undefined : typeof value === "number" ? Number(value.toFixed(7)) : value,
      )
    : text;

it("has the tools, parameters and results of MCP-Universe's server", async () => {
  const companies = { TOKYO: { timeZone: "Asia/Tokyo" }, LDN: { timeZone: "Europe/London" } };
  const yahoo = await during(startYahoo({ companies }));
  const script = fileURLToPath(new URL("../oracle/finance-server.py", import.meta.url));
  const options = { cwd: project(), env: { HOME: process.env.HOME, ...yahoo.env } };
  const { stdout } = await promisify(execFile)(
    join(await oracleBin(), "python"),
    [script, JSON.stringify(CALLS)],
    options,
  );
  const { texts, schemas } = JSON.parse(stdout.trim().split("\n").at(-1));

  const outline = (name, { properties, required }) => [name, Object.keys(properties), required];
  expect(tools.map(({ name, input }) => outline(name, z.toJSONSchema(input, { io: "input" })))).toEqual(
    Object.entries(schemas).map(([name, schema]) => outline(name, schema)),
  );
  for (const [index, [name, args]] of CALLS.entries())
    expect
      .soft(comparable(await call(yahoo, name, args)), JSON.stringify([name, args]))
      .toEqual(comparable(texts[index]));
});

it.each([
  ["get_stock_info", { ticker: "ZZZZ" }, "Quote not found"],
  ["get_stock_actions", { ticker: "../v1/test" }, "is not a ticker"],
  ["get_financial_statement", { ticker: "ZZZZ", financial_type: "cashflow" }, "no annual statement"],
  ["get_historical_stock_prices", { ticker, start_date: "2024-02-05", end_date: "2024-02-05" }, "must be after"],
  [
    "get_historical_stock_prices",
    { ticker, start_date: "2024-02-05", end_date: "2024-02-06", interval: "5m" },
    "60 days",
  ],
  ["get_option_chain", { ticker, expiration_date: "2099-01-17", option_type: "calls" }, "2099-01-16, 2099-02-20"],
])("tells the model what it got wrong in %s", async (name, args, words) => {
  const error = await call(await during(startYahoo()), name, args).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "Error", message: expect.stringContaining(words) });
});

it("reports an outage as a fault", async () => {
  const yahoo = await during(startYahoo());
  yahoo.outage = 429;
  await expect(call(yahoo, "get_stock_actions", { ticker })).rejects.toMatchObject({ code: "service-failed" });
});

it("serves an agent and grades it in the built command, and prints nothing of its own", async () => {
  const op_args = { ticker, holder: "Vanguard Group" };
  const check = { func: "json", op: "yfinance.check_holders_pct_change", op_args };
  const turns = [
    {
      call: "yfinance__get_historical_stock_prices",
      arguments: { ticker, start_date: "2024-02-05", end_date: "2024-02-06" },
    },
    { text: JSON.stringify(rightAnswer(check)) },
  ];
  const close = String(closeOf(ticker, "2024-02-05").adjusted).slice(0, 8);
  const spec = [
    { kind: "llm", spec: { name: "model", type: "scripted", config: { rules: [{ turns }] } } },
    {
      kind: "agent",
      spec: { name: "agent", type: "function-call", config: { llm: "model", servers: [{ name: "yfinance" }] } },
    },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["task.json"] } },
  ];
  const cwd = project({
    "bench.yaml": specText(spec),
    "task.json": {
      question: "How did the stake change?",
      evaluators: [check, { func: "calls -> foreach -> get(result)", op: "contain", value: close }],
    },
  });
  const { env } = await during(startYahoo());
  const { stderr, json } = await alidade(["run", "bench.yaml", "--json"], { cwd, env });
  expect(json()).toMatchObject({ summary: { passed: 1 } });
  expect(stderr).not.toMatch(/yahoo/i);
});
