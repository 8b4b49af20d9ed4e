import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { type OpResult, preview, type Value } from "@alidade/dsl";

import { listAt, PASSED, valueAt, wrong } from "../shared/answers.js";
import { checkDiffers } from "../shared/check-differs.js";
import { findLandmark, NEEDS_MAPS_KEY, type Place, placeExists } from "./google.js";
import { fold, hasStem, hasType, mentionsAny } from "./names.js";
import { fieldOf, idOf, placeName, placeNames, resolveStop, STOPS, stopsOf } from "./stops.js";

const onPlaces = { actual: STOPS, needs: () => NEEDS_MAPS_KEY };

/** `objection` says what is wrong with a place, in words that follow its name. */
async function everyPlace(
  answer: Value,
  context: CheckContext,
  objection: (place: Place) => string | false,
): Promise<OpResult> {
  for (const stop of stopsOf(answer)) {
    const place = await resolveStop(context, stop);
    const reason = objection(place);
    if (reason) wrong(`${preview(place.name)} ${reason}.`);
  }
  return PASSED;
}

async function allExist(answer: Value, context: CheckContext): Promise<OpResult> {
  for (const id of stopsOf(answer).map(idOf))
    if (!(await placeExists(context, id))) wrong(`No place has the id ${id}.`);
  return PASSED;
}

const stopIncludeKeys = defineOp({
  name: "google_maps.stop_include_keys",
  description: "Every stop has each of `keys`, filled in.",
  actual: STOPS,
  args: z.object({ keys: z.array(z.string()).min(1) }),
  run(answer, { args }) {
    for (const stop of stopsOf(answer))
      for (const key of args.keys) {
        const value = valueAt(stop, key);
        if (value === null || typeof value === "string") fieldOf(stop, key);
      }
    return PASSED;
  },
});

const isValidStop = defineOp({
  ...onPlaces,
  name: "google_maps.is_a_validate_stop",
  description: "Google Maps knows every stop's `place id`.",
  run: allExist,
});

const validatePlaces = defineOp({
  name: "google_maps.validate_places",
  description: "Google Maps knows the `place id` of every stop under the key `place_type`.",
  args: z.object({ place_type: z.string() }),
  needs: () => NEEDS_MAPS_KEY,
  run: (answer, context) => allExist([valueAt(answer, context.args.place_type)].flat(), context),
});

const stopType = defineOp({
  ...onPlaces,
  name: "google_maps.validate_stop_type",
  description: "Every stop has one of the listed place types.",
  args: placeNames,
  lint: ({ args }) =>
    args.join() === "hotel"
      ? [checkDiffers("Google Maps has no type `hotel`, so its type `lodging` is accepted.", ["op_args", 0], "lodging")]
      : [],
  run: (answer, context) =>
    everyPlace(
      answer,
      context,
      ({ types }) =>
        !context.args.some((wanted) => hasType(types, wanted)) &&
        `has the types ${types.join(", ")}, and not ${context.args.join(" or ")}`,
    ),
});

const stopRating = defineOp({
  ...onPlaces,
  name: "google_maps.validate_stop_rating",
  description: "Every stop has at least the given rating.",
  args: z.number().min(0).max(5),
  run: (answer, context) =>
    everyPlace(answer, context, ({ rating }) =>
      rating === undefined ? "has no rating" : rating < context.args && `is rated ${rating}, below ${context.args}`,
    ),
});

const stopName = defineOp({
  name: "google_maps.validate_location",
  description: "Every stop's name has a word that begins with one of the listed words.",
  actual: STOPS,
  args: placeNames,
  run(answer, { args }) {
    for (const name of stopsOf(answer).map((stop) => fieldOf(stop, "name")))
      if (!args.some((stem) => hasStem(name, stem))) wrong(`${preview(name)} does not say ${args.join(" or ")}.`);
    return PASSED;
  },
});

const allInRegion = (answer: Value, context: CheckContext, names: string[]): Promise<OpResult> =>
  everyPlace(
    answer,
    context,
    ({ formatted_address: address }) =>
      !mentionsAny(address, names) && `is at ${address}, not in ${names.join(" or ")}`,
  );

const inCountry = defineOp({
  ...onPlaces,
  name: "google_maps.places_in_country",
  description: "Every stop's address names the given country or city.",
  args: placeName,
  lint: ({ args }) => (args === "Pairs" ? [checkDiffers('"Pairs" is read as "Paris".', ["op_args"], "Paris")] : []),
  run: (answer, context) => allInRegion(answer, context, [context.args === "Pairs" ? "Paris" : context.args]),
});

const inCountries = defineOp({
  ...onPlaces,
  name: "google_maps.places_in_countries",
  description: "Every stop's address names one of the listed countries or cities.",
  args: placeNames,
  run: (answer, context) => allInRegion(answer, context, context.args),
});

const direction = z.enum(["north", "south", "east", "west"]);

function liesToThe(side: z.infer<typeof direction>, place: Place, landmark: Place): boolean {
  const axis = side === "north" || side === "south" ? "lat" : "lng";
  const offset = place.geometry.location[axis] - landmark.geometry.location[axis];
  return side === "north" || side === "east" ? offset > 0 : offset < 0;
}

const directions = defineOp({
  ...onPlaces,
  name: "google_maps.validate_direction_of_two_places",
  description: "Every stop lies in the given `direction` from each `place`.",
  args: z.union(
    [
      z.array(z.object({ place: placeName, direction })).min(1),
      z.object({ reference_points: z.array(z.object({ place: placeName, constraint: direction })).min(1) }),
    ],
    "Expected a list of `{place, direction}`, where a direction is north, south, east or west",
  ),
  lint: ({ args }) =>
    Array.isArray(args)
      ? []
      : [checkDiffers("This should be a list of `{place, direction}`. Each `constraint` is read as a direction.")],
  async run(answer, context) {
    const { args } = context;
    const rules = Array.isArray(args)
      ? args
      : args.reference_points.map(({ place, constraint }) => ({ place, direction: constraint }));
    for (const { place: name, direction: side } of rules) {
      const landmark = await findLandmark(context, name);
      await everyPlace(answer, context, (place) => !liesToThe(side, place, landmark) && `is not ${side} of ${name}`);
    }
    return PASSED;
  },
});

const stopsDiffer = defineOp({
  name: "google_maps.are_stops_different",
  description: "`route_1_stops` and `route_2_stops` are not the same places.",
  run(answer) {
    const [first, second] = ["route_1_stops", "route_2_stops"].map((key) => {
      const stops = stopsOf(listAt(answer, key));
      return [...new Set(stops.map((stop) => fold(fieldOf(stop, "name")) + idOf(stop)))].sort().join("\n");
    });
    return first === second ? wrong("Both routes have the same stops.") : PASSED;
  },
});

export const stopOps: Op[] = [
  stopIncludeKeys,
  isValidStop,
  validatePlaces,
  stopType,
  stopRating,
  stopName,
  inCountry,
  inCountries,
  directions,
  stopsDiffer,
];
