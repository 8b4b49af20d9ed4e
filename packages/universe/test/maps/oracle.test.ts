import { during } from "#test/loopback.js";
import { describeShared } from "#test/shared.js";
import { startWeather } from "#test/weather.js";
import { beforeAll, expect, it } from "vitest";

import { maps } from "../../src/maps/index.js";
import { place, startGoogleMaps, stopAt } from "../stand-ins/google-maps.js";

import { casesFor, corpusTasks, expectBothVerdicts } from "../support/cases.js";
import { gradeAll } from "../support/grade.js";
import { compareWithOracle, oracleBin } from "../support/oracle.js";

beforeAll(oracleBin);

const PLACES = {
  west: place("Westgate", { lat: 1, lng: 10 }),
  east: place("Eastgate", { lat: 1, lng: 13 }),
  third: place("Corner Cafe", { lat: 1, lng: 11, rating: 4.2, address: "1 Broadway, New York, NY 10004, USA" }),
  twoThirds: place("Old Diner", {
    lat: 1,
    lng: 12,
    rating: 4.1,
    types: ["restaurant"],
    address: "Mitte, Berlin, Germany",
  }),
  middle: place("City Swimming Complex", {
    lat: 1.1,
    lng: 11.5,
    types: ["park"],
    rating: 4.7,
    address: "75007 Paris, France",
  }),
  far: place("Far Garage", { lat: 3, lng: 11.5, types: ["parking"], rating: undefined }),
  inn: place("Quiet Inn", { types: ["lodging"] }),
  pump: place("Last Pump", { types: ["gas_station"] }),
  island: place("Island Hut", { isIsland: true }),
  hill: place("Hill Top", { lat: 0.5, address: "Hill Road" }),
  beach: place("Beach", { lat: 0.0014, address: "Beach Road" }),
  twin: place("Twin", { lat: 0.2, address: "Twin Road" }),
  otherTwin: place("Other Twin", { lat: 0.9, address: "Twin Road" }),
  tower: place("Tower, Oslo", { rating: 4.6 }),
  museum: place("Museum, Oslo", { rating: 4.4 }),
  pier: place("Pier, Oslo", { rating: undefined }),
};
const { third, twoThirds, middle, far, inn, pump, island } = Object.fromEntries(
  Object.entries(PLACES).map(([key, value]) => [key, stopAt(value)]),
);
const unknown = { name: "Corner Cafe", "place id": "made-up" };
const check = (name, op_args, more) => casesFor(`google_maps.${name}`, op_args, more);

function stopCases() {
  const keys = check("stop_include_keys", { keys: ["name", "place id"] });
  const valid = check("is_a_validate_stop");
  const underKey = check("validate_places", { place_type: "cafe" });
  const type = (...types) => check("validate_stop_type", types);
  const rating = check("validate_stop_rating", 4.1999);
  const name = check("validate_location", ["swim", "pool"]);
  const country = check("places_in_country", "new york");
  const countries = check("places_in_countries", ["NY", "New York"]);
  const side = (direction) => check("validate_direction_of_two_places", [{ place: "Westgate", direction }]);
  const reference_points = [
    { place: "Westgate", constraint: "north" },
    { place: "Eastgate", constraint: "west" },
  ];
  const misshapen = check("validate_direction_of_two_places", { reference_points });
  const different = check("are_stops_different");
  return [
    keys.passes([third, middle]),
    keys.fails([third, { name: "Cafe" }]),
    keys.fails([{ name: "NAME", "place id": "Place ID" }], "placeholder"),
    keys.fails(["name, place id"], "placeholder"),
    valid.passes([third, middle]),
    valid.fails([third, unknown]),
    underKey.passes({ cafe: third }, "always an error there"),
    underKey.fails({ cafe: [unknown] }),
    type("cafe", "restaurant").passes([third, twoThirds]),
    type("cafe").fails([third, twoThirds]),
    type("cafe").fails([unknown]),
    type("cafe").fails([{ ...third, name: "Nowhere" }]),
    type("park").fails([far], "M4"),
    type("hotel").passes([inn], "place types"),
    type("gas station").passes([pump], "place types"),
    rating.passes([third, middle]),
    rating.passes(third),
    rating.fails([third, twoThirds]),
    rating.fails([far]),
    name.passes([middle]),
    name.fails([third]),
    name.fails([]),
    name.fails([middle, third], "M4"),
    country.passes([third]),
    country.fails([third, middle]),
    check("places_in_country", "Pairs").passes([middle], "typo in the task"),
    countries.passes([third]),
    countries.fails([middle]),
    countries.fails([twoThirds], "M4"),
    countries.fails([third, middle], "M4"),
    ...["north", "east"].map((direction) => side(direction).passes([middle, far])),
    ...["south", "west"].map((direction) => side(direction).fails([middle])),
    side("north").fails([third]),
    misshapen.passes([middle], "shape of the task's op_args"),
    misshapen.fails([third]),
    different.passes({ route_1_stops: [third, middle], route_2_stops: [middle] }),
    different.fails({ route_1_stops: [third, middle], route_2_stops: [middle, third] }),
    different.fails({ route_1_stops: [third], route_2_stops: [] }, "C1"),
    ...[keys, valid, type("cafe"), country].map(({ passes }) => passes(third, "M3")),
    ...[keys, valid, type("cafe"), country, rating, side("north")].map(({ fails }) => fails([], "C1")),
  ];
}

function journeyCases() {
  const journey = { place1: "Westgate", place2: "Eastgate", mode: "driving", threshold: 0.1 };
  const even = check("compare_distance_between_stops", journey);
  const detour = check("compare_distance_with_and_wo_stops", journey);
  const meeting = (mode, threshold = 0.1) =>
    check("compare_time_of_middle_point", {
      place1: { place: "Westgate", mode: "driving" },
      place2: { place: "Eastgate", mode },
      threshold,
    });
  return [
    even.passes([third, twoThirds]),
    even.passes([far]),
    even.fails([third]),
    detour.passes([third]),
    detour.fails([far]),
    ...[even, detour].flatMap(({ fails }) => [fails([twoThirds, third]), fails([]), fails([island]), fails([unknown])]),
    meeting("driving").passes([middle]),
    meeting("driving").passes(far),
    meeting("driving").fails([third]),
    meeting("driving").fails([middle, far]),
    meeting("walking").fails([middle]),
    // The gap is a share of the first time.
    meeting("driving", 0.5).passes([twoThirds]),
    meeting("driving", 0.5).fails([third]),
    check("compare_distance_between_stops", { ...journey, place1: "Nowhere" }).errs([middle]),
  ];
}

function routeCases() {
  const viewpoint = { name: "Hill Top", city: "Olympia", address: "Hill Road", elevation_meters: "510" };
  const route = {
    cities_visited: ["Olympia", "Kelso"],
    rest_stops: [{ city: "Kelso" }],
    scenic_viewpoints: [viewpoint],
  };
  const good = { routes: [route] };
  const second = (changes) => ({ routes: [route, { ...route, ...changes }] });
  const seen = (changes) => second({ scenic_viewpoints: [{ ...viewpoint, ...changes }] });
  const city = check("city_name_match", { key: "city", values: ["Los Angeles", "LA", "東大寺", "Tōdai-ji"] });
  const visited = check("places_in_cities_visited", "rest_stops");
  const apart = check("city_different_from_rest_stops");
  const visits = check("place_in_cities_visited_of_routes", ["Kelso", "TOY"]);
  const avoids = check("place_not_in_cities_visited_of_routes", "Tacoma");
  const avoidsAll = check("place_not_in_cities_visited_of_routes", ["Tacoma", "TAC"]);
  const height = check("validate_elevation_meters");
  const count = check("validate_number_of_routes", undefined, { value: 2 });
  const rests = check("include_one_place_in_rest_stops", { city: "kelso" });
  const restCities = (least) => check("at_least_unique_city_of_rest_stops_in_routes", least);
  return [
    ...["los angeles", "la", "東大寺"].map((name) => city.passes({ city: name })),
    ...["Dallas", "La Jolla", "[Starting City]", 5].map((name) => city.fails({ city: name })),
    ...["Los Angeles, CA", "Todai-ji Temple", "奈良東大寺"].map((name) => city.passes({ city: name }, "M2")),
    ...["", "Los"].map((name) => city.fails({ city: name }, "M2")),
    ...[visited, apart, visits, avoids, height, rests, restCities(1)].flatMap(({ passes, fails }) => [
      passes(good),
      fails({}),
      fails({ routes: [] }, "C1"),
    ]),
    visited.fails(second({ rest_stops: [{ city: "Salem" }] })),
    visited.fails({ routes: [{ ...route, rest_stops: [] }] }, "C1"),
    apart.passes(second({ rest_stops: [{ city: "Kelso" }, { city: "Olympia" }] })),
    apart.fails(second({ rest_stops: [{ city: "OLYMPIA" }] })),
    visits.passes(second({ cities_visited: ["Kelso, WA"] })),
    visits.fails(second({ cities_visited: ["Salem"] })),
    visits.fails(second({ cities_visited: ["Toyota"] }), "whole words"),
    avoids.fails(second({ cities_visited: ["tacoma"] })),
    avoids.fails(second({ cities_visited: ["Tacoma, WA"] }), "whole words"),
    avoidsAll.passes(second({ cities_visited: ["SeaTac"] }), "M1"),
    avoidsAll.fails(second({ cities_visited: ["Tacoma"] })),
    height.passes(seen({ elevation_meters: 476 })),
    height.fails(seen({ elevation_meters: 525 })),
    height.fails(seen({ address: "Nowhere" })),
    height.fails(seen({ city: undefined })),
    height.fails(seen({ elevation_meters: "nan" }), "Y1"),
    height.passes(seen({ address: "Beach Road", elevation_meters: 1 }), "M6"),
    height.fails(seen({ address: "Beach Road", elevation_meters: 4 })),
    height.passes(seen({ address: "Twin Road", elevation_meters: 200 }), "M6"),
    count.passes(second({})),
    count.fails(good),
    rests.fails(second({ rest_stops: [{ city: "Olympia" }] })),
    restCities(2).fails({ routes: [{ rest_stops: [{ city: "Kelso" }, { city: "kelso" }] }] }),
  ];
}

function ratingCases() {
  const above = (min_rating) =>
    check("check_places_and_ratings", { places: ["Tower", "Museum", "Pier"], location: "Oslo", min_rating });
  return [
    above(4.3).passes({ Museum: 4.4, Tower: 4.6 }),
    above(4.4).passes({ Tower: 4.6 }),
    above(4.3).fails({ Tower: 4.6 }),
    above(4.3).fails({ Museum: 4.5, Tower: 4.6 }),
    above(4.4).passes({ Tower: "4.6" }, "M5"),
    above(4.8).passes({ Tower: 4.6 }, "M5"),
    above(4.8).fails({}, "M5"),
    above(4.8).fails({ Museum: 4.4 }),
  ];
}

const [wet, dry] = [
  { latitude: 47, longitude: -122 },
  { latitude: 33, longitude: -112 },
];
/** Only tomorrow is unusual: a warm day everywhere, and a rainy night in the north. */
const conditions = ({ latitude, day, isDaytime }) =>
  day === 1 && (isDaytime ? { temperature: 75 } : { rain: latitude > 40 });
const rule = { options: ["cafe", "park"], condition_type: "rain_or_not", condition_value: "", night_or_not: true };
const warmerThan = (condition_value) => ({
  condition_type: "temperature_higher_than",
  condition_value,
  night_or_not: false,
});
const atOne = (changes) => casesFor("weather.check_place_type_with_weather", { ...rule, ...wet, ...changes });
const atTwo = (changes) =>
  casesFor("weather.check_place_type_with_multiple_weather", { ...rule, geocode_1: wet, geocode_2: dry, ...changes });
const meetAt = (stop, type) => ({ stops: [{ ...stop, "place type": type }] });
const [cafe, park] = [meetAt(third, "Cafe"), meetAt(middle, "park")];

const weatherCases = () => [
  ...[atOne(), atOne(warmerThan(74)), atTwo({ geocode_2: wet }), atTwo(warmerThan(70))].flatMap(({ passes, fails }) => [
    passes(cafe),
    fails(park),
  ]),
  ...[atOne(dry), atOne({ night_or_not: false }), atOne(warmerThan(75)), atTwo()].flatMap(({ passes, fails }) => [
    passes(park),
    fails(cafe),
  ]),
  atOne().fails(meetAt(middle, "cafe")),
  atOne().fails({ stops: [] }),
  atOne().fails(meetAt(third, "park or cafe"), "placeholder"),
  atOne(dry).fails(meetAt(far, "park"), "M4"),
];

async function services(now, places = Object.values(PLACES)) {
  const [google, weather] = await Promise.all([
    during(startGoogleMaps({ places })),
    during(startWeather({ now, conditions })),
  ]);
  return { now, env: { ...google.env, ...weather.env } };
}

it("agrees with MCP-Universe on every op, but for the listed defects", async () => {
  const cases = [...stopCases(), ...journeyCases(), ...routeCases(), ...ratingCases(), ...weatherCases()];
  expectBothVerdicts(maps.ops, cases);
  // It is still the evening before at the places.
  await compareWithOracle("maps", cases, await services("2025-06-04T02:00:00Z"));
});

it("takes tomorrow for the next calendar day in the small hours too", async () => {
  const cases = [atOne(warmerThan(70)).passes(cafe, "W1"), atOne().passes(cafe, "W1")];
  await compareWithOracle("maps", cases, await services("2025-06-04T07:00:00Z"));
});

describeShared("the maps and weather tasks", () => {
  const tasks = () => corpusTasks(/^(google_maps|weather)\./);
  const NOON = "2025-06-04T17:00:00Z";

  it("never pass the untouched output format", async () => {
    const cases = tasks().flatMap(({ evaluators, output_format }) =>
      evaluators.map((each) => ({ ...each, answer: output_format })),
    );
    const verdicts = await gradeAll(cases, await services(NOON));
    expect(verdicts.filter(({ status }) => status !== "failed")).toEqual([]);
  });

  it("pass a right answer where MCP-Universe cannot", async () => {
    const named = (name) => tasks().find((task) => task.name === name).evaluators;
    const cases = [];
    const places = Object.values(PLACES);
    const expectPasses = (evaluators, answer) => cases.push(...evaluators.map((each) => ({ ...each, answer })));

    for (const name of ["google_maps_task_0034", "playwright_google_map_task_0004"]) {
      const stop = place(`Hospital of ${name}`, { lat: 20, lng: 20, address: "Paris, New Delhi" });
      const { op_args } = named(name).find(({ op }) => op.includes("direction"));
      for (const { place: landmark, constraint, direction = constraint } of op_args.reference_points ?? op_args)
        places.push(place(landmark, { lat: direction === "north" ? 19 : 21, lng: direction === "east" ? 19 : 21 }));
      places.push(stop);
      expectPasses(named(name), { stops: [stopAt(stop)], university: [stopAt(stop)] });
    }
    const cafe = place("Meeting Cafe", { lat: 30, lng: 30 });
    places.push(cafe);
    for (const name of ["playwright_google_map_task_0003", "playwright_google_map_task_0007"])
      expectPasses(
        named(name).filter(({ op }) => !op.includes("time")),
        { cafe: stopAt(cafe) },
      );
    const viewpoint = { name: "Hill Top", city: "Olympia", address: "Hill Road", elevation_meters: 500 };
    const route = {
      cities_visited: ["Olympia", "Kelso"],
      rest_stops: [{ city: "Kelso" }],
      scenic_viewpoints: [viewpoint],
    };
    expectPasses(named("google_maps_task_0005"), {
      starting_city: "Seattle",
      destination_city: "Portland",
      routes: [route],
    });

    const verdicts = await gradeAll(cases, await services(NOON, places));
    expect(cases.length).toBeGreaterThan(20);
    expect(verdicts.filter(({ status }) => status !== "passed")).toEqual([]);
  });
});
