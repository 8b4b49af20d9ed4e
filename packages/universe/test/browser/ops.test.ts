import { beforeAll, expect, onTestFinished, test } from "vitest";

import { startNotion } from "../stand-ins/notion.js";
import { FARE, startShops } from "../stand-ins/shops.js";
import { diagnose, gradeAll, gradingProject } from "../support/grade.js";
import { compareWithOracle, oracleBin } from "../support/oracle.js";

beforeAll(oracleBin);

async function world() {
  const [shops, notion] = await Promise.all([startShops(), startNotion()]);
  onTestFinished(() => Promise.all([shops.close(), notion.close()]));
  const documents = [{ kind: "server", spec: { name: "playwright", type: "stdio", config: shops.server } }];
  return { shops, notion, documents, env: { ...shops.env, ...notion.env } };
}

const trip = {
  from_location: "LHR.AIRPORT",
  to_location: "CDG.AIRPORT",
  from_country: "GB",
  to_country: "FR",
  from_location_name: "London+Heathrow",
  to_location_name: "Paris+-+Charles+de+Gaulle",
  flight_type: "ROUNDTRIP",
  depart_days_after: 30,
  return_days_after: 6,
};
const flight = (price, args) => ({
  op: "playwright.check_flight_price",
  op_args: { ...trip, ...args },
  answer: { price },
});
const tickets = (price, args) => ({
  op: "playwright.check_rwsentosa_price_with_conditions",
  op_args: { days_after: 3, theme_parks: ["USS"], adults: 2, children: 1, ...args },
  answer: { price },
});

test("each op agrees with MCP-Universe's in Chromium, and asks for the same pages", async () => {
  const { shops, notion, ...options } = await world();
  function noted(title, price, args) {
    notion.add(title, [`The cheapest flight price: ${price}`]);
    const op_args = { ...trip, notion_page_title: title, ...args };
    return { func: "raw", op: "playwright.check_flight_price_with_notion", op_args, answer: "Done." };
  }
  const equals = (answer, status) => ({ op: "playwright.is_dict_equal", value: { a: "83", b: [1] }, answer, status });
  const cases = [
    equals({ b: [1], a: "83" }, "passed"),
    equals({ a: 83, b: [1] }, "failed"),
    equals({ a: "83" }, "failed"),
    equals({ a: "83", b: [1], c: null }, "failed"),
    equals(["a", "b"], "failed"),
    { ...flight(FARE), status: "passed" },
    { ...flight("S$1,500", { return_days_after: undefined, flight_type: "ONEWAY" }), status: "failed" },
    { ...tickets("SGD2341.00", { theme_parks: ["USS", "ACW"] }), status: "passed" },
    { ...tickets("SGD228"), status: "failed" },
    { ...noted("Right", FARE), status: "passed" },
    { ...noted("Wrong", "S$2,000"), status: "failed" },
    { ...noted("Lucky", "None", { from_location: "DOWN" }), status: "errored", defect: "P1" },
  ];
  const counts = await compareWithOracle("browser", cases, options);
  expect(counts).toEqual({ ops: 4, cases: 12, agreements: 11, differences: 1 });

  const visits = (visitor) =>
    shops.requests
      .filter(({ path, query }) => path !== "/favicon.ico" && query.by === visitor)
      .map(({ path, query }) => JSON.stringify([path, { ...query, by: undefined }]))
      .sort();
  expect(visits(undefined)).toEqual(visits("oracle"));
}, 300_000);

test("a page that reloads is read, and prices that make no sum are errored", async () => {
  const cases = [flight(FARE, { from_location: "BOT" }), tickets("SGD3.00", { theme_parks: ["MIX"] })];
  expect(await gradeAll(cases, await world())).toEqual([
    { status: "passed", reason: "" },
    { status: "errored", reason: "Resorts World Sentosa shows prices in both SGD and USD." },
  ]);
});

test("an agent reads a page through Playwright's server, and the run replays on another day with no site", async () => {
  const { shops, env, documents } = await world();
  const turns = [
    { call: "browser_navigate", arguments: { url: `${shops.url}/flights/any/` } },
    { call: "browser_wait_for", arguments: { text: "S$1,500" } },
    { call: "browser_snapshot" },
    { template: `{"price": "{% if "${FARE}" in result %}${FARE}{% endif %}"}` },
  ];
  const agent = { name: "surfer", type: "function-call", config: { llm: "script", servers: [{ name: "playwright" }] } };
  documents.push(
    { kind: "llm", spec: { name: "script", type: "scripted", config: { rules: [{ turns }] } } },
    { kind: "agent", spec: agent },
  );
  const cases = [flight()];
  const options = { env, documents, benchmark: { agent: "surfer" } };
  const first = gradingProject(cases, { ...options, now: "2025-12-15T12:00:00" });
  expect((await first.run({ record: "run.jsonl" })).trials).toMatchObject([{ status: "passed" }]);
  expect(shops.requests.map(({ query }) => query)).toContainEqual(
    expect.objectContaining({ depart: "2026-01-14", return: "2026-01-20" }),
  );
  shops.outage = 503;
  const replayed = await gradingProject(cases, options).run({ replay: `${first.cwd}/run.jsonl` });
  expect(replayed.trials).toMatchObject([{ status: "passed" }]);
});

test("days that the question does not speak of are warned about", async () => {
  const question = "Leave 30 days from now, for a 6-day trip.";
  const cases = [flight(FARE), flight(FARE, { return_days_after: 36 }), tickets("")].map((item) => ({
    ...item,
    question,
  }));
  expect(await diagnose(cases)).toMatchObject([
    { severity: "warning", code: "check-differs", line: 2 },
    { severity: "warning", code: "check-differs", line: 3 },
  ]);
});
