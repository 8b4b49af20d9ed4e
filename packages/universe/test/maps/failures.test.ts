import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, it } from "vitest";

import { during } from "#test/loopback.js";
import { startWeather } from "#test/weather.js";
import { probeMapsKey } from "../../src/maps/google.js";
import { place, startGoogleMaps, stopAt } from "../stand-ins/google-maps.js";

import { diagnose, grade, gradingProject } from "../support/grade.js";

const cafe = stopAt(place("Corner Cafe"));
const isCafe = { op: "google_maps.validate_stop_type", op_args: ["cafe"], answer: [cafe] };

it.each(["OVER_QUERY_LIMIT", "UNKNOWN_ERROR"])("tries again after %s, and then errs", async (status) => {
  const google = await during(startGoogleMaps());
  google.failWith(status);
  expect(await grade(isCafe, google)).toEqual({ status: "errored", reason: expect.stringContaining(status) });
  expect(google.requests).toHaveLength(4);
});

it("stops the run when the key is refused", async () => {
  const { env } = await during(startGoogleMaps());
  const result = await gradingProject([isCafe], { env: { ...env, GOOGLE_MAPS_API_KEY: "not-the-key" } }).run();
  expect(result.status).toBe("stopped");
  expect(JSON.stringify(result)).toContain("GOOGLE_MAPS_API_KEY needs billing");
});

it("finds a refused key by a probe, which an outage does not fail", async () => {
  const google = await during(startGoogleMaps());
  const probe = (changes) =>
    probeMapsKey({ env: { ...google.env, ...changes }, fetch, signal: new AbortController().signal });
  await expect(probe()).resolves.toBeUndefined();
  await expect(probe({ GOOGLE_MAPS_API_KEY: "not-the-key" })).rejects.toMatchObject({ code: "key-refused" });
  google.outage = 503;
  await expect(probe()).resolves.toBeUndefined();
});

it("asks for the key before the run", async () => {
  await expect(gradingProject([isCafe]).run()).rejects.toThrow("GOOGLE_MAPS_API_KEY");
});

it("errs when the weather service is down", async () => {
  const [google, weather] = [await during(startGoogleMaps()), await during(startWeather())];
  weather.outage = 500;
  const op_args = {
    options: ["park", "cafe"],
    condition_type: "rain_or_not",
    night_or_not: false,
    latitude: 40,
    longitude: -74,
  };
  const answer = { stops: [{ ...cafe, "place type": "cafe" }] };
  const verdict = await grade(
    { op: "weather.check_place_type_with_weather", op_args, answer },
    { env: { ...google.env, ...weather.env } },
  );
  expect(verdict.status).toBe("errored");
  expect(weather.requests).toHaveLength(4);
});

it("replays its look-ups without the service, and records no key", async () => {
  const google = await during(startGoogleMaps());
  const { run, cwd } = gradingProject([isCafe], google);
  const recording = join(cwd, "run.jsonl");
  await run({ record: recording });
  google.outage = 503;
  expect((await run({ replay: recording })).summary).toMatchObject({ passed: 1 });
  expect(google.requests).toHaveLength(1);
  expect(readFileSync(recording, "utf8")).not.toContain(google.env.GOOGLE_MAPS_API_KEY);
});

it("spends no request on too many stops, or on an id that is none", async () => {
  const google = await during(startGoogleMaps());
  const many = await grade({ ...isCafe, answer: Array(101).fill(cafe) }, google);
  const piped = await grade({ ...isCafe, answer: [{ ...cafe, "place id": "a|b" }] }, google);
  expect([many.reason, piped.reason]).toEqual(["There are over 100 stops.", '"a|b" is not a place id.']);
  expect(google.requests).toEqual([]);
});

it.each([
  ["google_maps.validate_stop_rating", "high"],
  ["google_maps.validate_stop_type", []],
  ["google_maps.validate_direction_of_two_places", [{ place: "Oslo", direction: "up" }]],
  ["google_maps.compare_distance_between_stops", { place1: "A", place2: "B", mode: "flying", threshold: 0.1 }],
  [
    "weather.check_place_type_with_weather",
    {
      options: ["a", "b"],
      condition_type: "temperature_higher_than",
      condition_value: "",
      night_or_not: true,
      latitude: 1,
      longitude: 1,
    },
  ],
])("refuses bad arguments to %s", async (op, op_args) => {
  expect(await diagnose([{ op, op_args }])).toContainEqual(
    expect.objectContaining({ severity: "error", code: "invalid-op-args" }),
  );
});

it("warns of one list of stops that is held against two journeys", async () => {
  const leg = (stops, place1, place2) => ({
    func: `json -> get(${stops})`,
    op: "google_maps.compare_distance_with_and_wo_stops",
    op_args: { place1, place2, mode: "driving", threshold: 0.1 },
  });
  const tasks = ["back", "out"].map((stops) =>
    JSON.stringify({ question: "Plan.", evaluators: [leg("out", "A", "B"), leg(stops, "B", "C")] }),
  );
  const found = await diagnose([], { env: { GOOGLE_MAPS_API_KEY: "key" }, files: { "tasks.jsonl": tasks.join("\n") } });
  expect(found).toMatchObject([{ severity: "warning", code: "check-differs", line: 2 }]);
});
