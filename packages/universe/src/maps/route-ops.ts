import { defineOp, type Op, z } from "@alidade/core";
import { equal, type OpResult, preview, type Value } from "@alidade/dsl";

import { listAt, numberAt, PASSED, textAt, textsAt, valueAt, wrong } from "../shared/answers.js";
import { elevationOf, NEEDS_MAPS_KEY, searchPlaces } from "./google.js";
import { fold, mentionsAny } from "./names.js";
import { placeName, placeNames, toCheck } from "./stops.js";

const ELEVATION_TOLERANCE = 0.05;
/** Near sea level, a share of the elevation is less than rounding. */
const LEAST_TOLERANCE_METERS = 2;

const routesOf = (answer: Value): Value[] => toCheck(listAt(answer, "routes"), "routes");
const citiesVisited = (route: Value): string[] =>
  toCheck(textsAt(route, "cities_visited"), "cities in `cities_visited`");
const citiesOf = (route: Value, list: string): string[] => listAt(route, list).map((place) => textAt(place, "city"));
const distinctCities = (route: Value, list: string): string[] => [...new Set(citiesOf(route, list).map(fold))].sort();

/** The entries that all routes together have under `list`. */
const entriesOf = (answer: Value, list: string): Value[] =>
  toCheck(
    routesOf(answer).flatMap((route) => listAt(route, list)),
    `places in \`${list}\``,
  );

/** `objection` says what is wrong with a route, in words that follow its number. */
function everyRoute(answer: Value, objection: (route: Value) => string | false): OpResult {
  for (const [index, route] of routesOf(answer).entries()) {
    const reason = objection(route);
    if (reason) wrong(`Route ${index + 1} ${reason}.`);
  }
  return PASSED;
}

const cityName = defineOp({
  name: "google_maps.city_name_match",
  description: "The text under `key` names the place, by one of the names in `values`.",
  args: z.object({ key: z.string(), values: placeNames }),
  run(answer, { args: { key, values } }) {
    const name = textAt(answer, key);
    return mentionsAny(name, values) ? PASSED : wrong(`\`${key}\` is ${preview(name)}, not ${values[0]}.`);
  },
});

const inCitiesVisited = defineOp({
  name: "google_maps.places_in_cities_visited",
  description: "In every route, each entry of the named list has a `city` from `cities_visited`.",
  args: z.string().min(1),
  run(answer, { args: list }) {
    entriesOf(answer, list);
    return everyRoute(answer, (route) => {
      const visited = new Set(citiesVisited(route));
      const stray = citiesOf(route, list).find((city) => !visited.has(city));
      return stray !== undefined && `has ${preview(stray)} in \`${list}\`, but not in \`cities_visited\``;
    });
  },
});

const viewpointsElsewhere = defineOp({
  name: "google_maps.city_different_from_rest_stops",
  description: "In every route, the rest stops and the viewpoints are not in just the same cities.",
  run: (answer) =>
    everyRoute(
      answer,
      (route) =>
        equal(distinctCities(route, "rest_stops"), distinctCities(route, "scenic_viewpoints")) &&
        "has its rest stops and its viewpoints in the same cities",
    ),
});

const aliases = z.union([placeName, placeNames], "Expected a name, or a list of names for one city");
const visits = (route: Value, names: string[]): boolean =>
  citiesVisited(route).some((city) => mentionsAny(city, names));

const mustVisit = defineOp({
  name: "google_maps.place_in_cities_visited_of_routes",
  description: "Every route visits the city, under one of the listed names.",
  args: aliases,
  run(answer, { args }) {
    const names = [args].flat();
    return everyRoute(answer, (route) => !visits(route, names) && `does not visit ${names[0]}`);
  },
});

const mustAvoid = defineOp({
  name: "google_maps.place_not_in_cities_visited_of_routes",
  description: "No route visits the city, under any of the listed names.",
  args: aliases,
  run(answer, { args }) {
    const names = [args].flat();
    return everyRoute(answer, (route) => visits(route, names) && `visits ${names[0]}`);
  },
});

const elevations = defineOp({
  name: "google_maps.validate_elevation_meters",
  description: "Every viewpoint's `elevation_meters` is within 5%, or 2 m, of the elevation at its `address`.",
  needs: () => NEEDS_MAPS_KEY,
  async run(answer, context) {
    for (const viewpoint of entriesOf(answer, "scenic_viewpoints")) {
      const [name, city, address] = ["name", "city", "address"].map((key) => textAt(viewpoint, key));
      const stated = numberAt(viewpoint, "elevation_meters");
      const [place] = await searchPlaces(context, address!);
      const actual = await elevationOf(context, place ?? wrong(`Google Maps does not know ${preview(address!)}.`));
      if (Math.abs(stated - actual) >= Math.max(ELEVATION_TOLERANCE * Math.abs(actual), LEAST_TOLERANCE_METERS))
        wrong(`${preview(`${name}, ${city}`)} is at ${actual.toFixed(1)} m, not ${stated} m.`);
    }
    return PASSED;
  },
});

const routeCount = defineOp({
  name: "google_maps.validate_number_of_routes",
  description: "There are `value` routes.",
  expected: z.int().min(0),
  run(answer, { expected }) {
    const { length } = [valueAt(answer, "routes")].flat();
    return length === expected ? PASSED : wrong(`There are ${length} routes, not ${expected}.`);
  },
});

const restsIn = defineOp({
  name: "google_maps.include_one_place_in_rest_stops",
  description: "Every route has a rest stop in `city`.",
  args: z.object({ city: placeName }),
  run: (answer, { args: { city } }) =>
    everyRoute(
      answer,
      (route) => !distinctCities(route, "rest_stops").includes(fold(city)) && `has no rest stop in ${city}`,
    ),
});

const restCityCount = defineOp({
  name: "google_maps.at_least_unique_city_of_rest_stops_in_routes",
  description: "Every route has rest stops in at least the given number of cities.",
  args: z.int().min(1),
  run: (answer, { args: least }) =>
    everyRoute(
      answer,
      (route) => distinctCities(route, "rest_stops").length < least && `has rest stops in fewer than ${least} cities`,
    ),
});

export const routeOps: Op[] = [
  cityName,
  inCitiesVisited,
  viewpointsElsewhere,
  mustVisit,
  mustAvoid,
  elevations,
  routeCount,
  restsIn,
  restCityCount,
];
