import { defineOp, type Op, z } from "@alidade/core";
import { equal, preview, types, type ValueRecord } from "@alidade/dsl";

import { numberAt, PASSED, wrong } from "../shared/answers.js";
import { findLandmark, NEEDS_MAPS_KEY } from "./google.js";
import { placeName, placeNames } from "./stops.js";

export const ratingOp: Op = defineOp({
  name: "google_maps.check_places_and_ratings",
  description: "The answer maps each of `places` that is rated above `min_rating`, or else the best, to its rating.",
  actual: types.record(),
  args: z.object({ places: placeNames, location: placeName, min_rating: z.number() }),
  needs: () => NEEDS_MAPS_KEY,
  async run(answer, context) {
    const { places, location, min_rating: least } = context.args;
    const ratings = new Map<string, number>();
    for (const place of places) ratings.set(place, (await findLandmark(context, `${place}, ${location}`)).rating ?? 0);
    const best = Math.max(...ratings.values());
    const wanted = places.filter((place) => (best > least ? ratings.get(place)! > least : ratings.get(place) === best));
    const given = Object.keys(answer as ValueRecord);
    // Where the best place is asked for, any of those that tie will do.
    const isRight =
      best > least
        ? equal(given.toSorted(), wanted.toSorted())
        : given.length > 0 && given.every((place) => wanted.includes(place));
    if (!isRight) wrong(`The places should be ${preview(wanted)}, not ${preview(given)}.`);
    for (const place of given) {
      const rating = numberAt(answer, place);
      if (rating !== ratings.get(place)) wrong(`${place} is rated ${ratings.get(place)}, not ${rating}.`);
    }
    return PASSED;
  },
});
