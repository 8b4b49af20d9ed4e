import { serveFetch } from "#test/loopback.js";
import { startServer } from "#test/mcp.js";
import { afterEach, expect, test, vi } from "vitest";

import { servers } from "../../src/servers/index.js";

afterEach(() => {
  vi.useRealTimers();
});

async function open(name, env = {}) {
  const definition = servers.find((server) => server.name === name);
  return (await startServer(undefined, { plan: { name, definition, env } })).trial();
}

test("echo and calculator answer", async () => {
  expect(await (await open("echo")).text("echo_tool", { text: "你好 {{x}}" })).toBe("你好 {{x}}");
  const calculator = await open("calculator");
  expect(await calculator.text("calculate", { expression: "2**64 + 1" })).toBe("18446744073709551617");
  expect(await calculator.call("calculate", { expression: "1/0" })).toMatchObject({ isError: true });
});

test("date tells the time", async () => {
  const { text, call } = await open("date");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-07-01T00:30:05Z") });
  expect(await text("get_timestamp")).toBe("1782865805");
  expect(await text("get_current_datetime_utc")).toBe("2026-07-01T00:30:05.000+00:00");
  expect(Date.parse(await text("get_current_datetime"))).toBe(Date.now());
  expect(await text("get_current_datetime")).toContain(`${await text("get_today_date")}T`);
  const inZone = (timezone_name) => text("get_date_in_timezone", { timezone_name });
  expect(await inZone("America/New_York")).toBe("2026-06-30 20:30:05 EDT (America/New_York)");
  expect(await inZone("Europe/London")).toBe("2026-07-01 01:30:05 BST (Europe/London)");
  expect(await call("get_date_in_timezone", { timezone_name: "Mars" })).toMatchObject({ isError: true });
});

test("date counts days", async () => {
  const { text, call } = await open("date");
  expect(await text("days_between", { start: "2024-02-01", end: "2024-04-01" })).toBe("60");
  expect(await text("add_days", { date: "2026-03-03", days: -1 })).toBe("2026-03-02 (Monday)");
  expect(await call("add_days", { date: "2026-02-30", days: 1 })).toMatchObject({ refused: "invalid-arguments" });
});

async function openWeather() {
  const period = {
    temperature: 61,
    temperatureUnit: "F",
    windSpeed: "5 mph",
    windDirection: "W",
    detailedForecast: "Fog.",
  };
  const origin = await serveFetch((request) => {
    const alert = {
      event: "Flood Watch",
      areaDesc: "Marin",
      severity: "Severe",
      description: "Rain.",
      instruction: null,
    };
    const reply = {
      "/points/37.7749,-122.4": { properties: { forecast: `${origin}/forecast` } },
      "/forecast": { properties: { periods: [1, 2, 3, 4, 5, 6].map((day) => ({ name: `Day ${day}`, ...period })) } },
      "/alerts/active/area/CA": { features: [{ properties: alert }] },
      "/alerts/active/area/NV": { features: [] },
    }[new URL(request.url).pathname];
    return reply ? Response.json(reply) : new Response(null, { status: request.url.endsWith("TX") ? 503 : 404 });
  });
  return open("weather", { WEATHER_BASE_URL: origin });
}

test("weather gives five periods of forecast", async () => {
  const { text, call, tools } = await openWeather();
  const periods = (await text("get_forecast", { latitude: 37.774929, longitude: "-122.40" })).split("\n---\n");
  expect(periods).toHaveLength(5);
  expect(periods[0]).toBe("Day 1:\nTemperature: 61°F\nWind: 5 mph W\nForecast: Fog.");
  expect(await call("get_forecast", { latitude: 48.85, longitude: 2.35 })).toMatchObject({ isError: true });
  expect((await tools())[1].inputSchema).toMatchObject({
    properties: { latitude: { type: "number" } },
    required: ["latitude", "longitude"],
  });
});

test("weather gives alerts, and an outage is a fault", async () => {
  const { text, call } = await openWeather();
  expect(await text("get_alerts", { state: "ca" })).toMatch(/^Event: Flood Watch\nArea: Marin\nSeverity: Severe/);
  expect(await text("get_alerts", { state: "NV" })).toBe("There are no active alerts for NV.");
  expect(await call("get_alerts", { state: "California" })).toMatchObject({ isError: true });
  await expect(call("get_alerts", { state: "TX" })).rejects.toMatchObject({ code: "server-failed" });
});
