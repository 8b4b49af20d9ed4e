import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { isRecord, type OpResult, type Value } from "@alidade/dsl";

import { PASSED, wrong } from "../shared/answers.js";
import { checkDiffers } from "../shared/check-differs.js";
import { type Leg, measureLeg, NEEDS_MAPS_KEY, travelMode, type TravelMode } from "./google.js";
import { idOf, placeName, STOPS, stopsOf } from "./stops.js";

const threshold = z.number().min(0).describe("The largest gap allowed, as a fraction.");
const journey = z.object({ place1: placeName, place2: placeName, mode: travelMode, threshold });
type Journey = z.infer<typeof journey>;

const waypointsOf = (answer: Value): string[] => stopsOf(answer).map((stop) => `place_id:${idOf(stop)}`);

async function leg(context: CheckContext, from: string, to: string, mode: TravelMode): Promise<Leg> {
  return (await measureLeg(context, from, to, mode)) ?? wrong(`There is no ${mode} route from ${from} to ${to}.`);
}

/** The length of each leg from `place1` through the stops to `place2`. */
async function legLengths(answer: Value, context: CheckContext & { args: Journey }): Promise<number[]> {
  const { place1, place2, mode } = context.args;
  const lengths: number[] = [];
  let from = place1;
  for (const to of [...waypointsOf(answer), place2]) {
    lengths.push((await leg(context, from, to, mode)).meters);
    from = to;
  }
  return lengths;
}

function closeEnough(what: string, value: number, base: number, allowed: number): OpResult {
  const gap = Math.abs(value - base) / base;
  const percent = (fraction: number): string => `${Number((fraction * 100).toFixed(1))}%`;
  return gap <= allowed ? PASSED : wrong(`${what} are ${value} and ${base}: over ${percent(allowed)} apart.`);
}

function journeyOp(name: string, description: string, run: Op<unknown, Journey>["run"]): Op {
  return defineOp({
    name,
    description,
    actual: STOPS,
    args: journey,
    needs: () => NEEDS_MAPS_KEY,
    lint({ args, func, earlier }) {
      const hasOtherEnds = earlier?.some(
        ({ op, func: stops, op_args: other }) =>
          op === name &&
          stops === func &&
          isRecord(other) &&
          other.place1 !== args.place1 &&
          other.place2 !== args.place2,
      );
      const message =
        "An earlier check tests these same stops between two other places, so a right answer is likely to fail here.";
      return hasOtherEnds ? [checkDiffers(message, ["func"])] : [];
    },
    run,
  });
}

const evenLegs = journeyOp(
  "google_maps.compare_distance_between_stops",
  "The stops cut the way from `place1` to `place2` into legs of nearly one length.",
  async (answer, context) => {
    const lengths = await legLengths(answer, context);
    const what = "The longest and shortest legs, in metres,";
    return closeEnough(what, Math.max(...lengths), Math.min(...lengths), context.args.threshold);
  },
);

const smallDetour = journeyOp(
  "google_maps.compare_distance_with_and_wo_stops",
  "The way from `place1` to `place2` through the stops is nearly as long as the direct one.",
  async (answer, context) => {
    const { place1, place2, mode, threshold } = context.args;
    const total = (await legLengths(answer, context)).reduce((sum, length) => sum + length);
    const direct = await leg(context, place1, place2, mode);
    return closeEnough("The ways with and without the stops, in metres,", total, direct.meters, threshold);
  },
);

const start = z.object({ place: placeName, mode: travelMode });

const meetingPoint = defineOp({
  name: "google_maps.compare_time_of_middle_point",
  description: "The one stop takes nearly as long to reach from `place2` as from `place1`.",
  actual: STOPS,
  args: z.object({ place1: start, place2: start, threshold }),
  needs: () => NEEDS_MAPS_KEY,
  async run(answer, context) {
    const { place1, place2, threshold } = context.args;
    const stops = waypointsOf(answer);
    if (stops.length > 1) wrong(`Expected one stop, but there are ${stops.length}.`);
    const first = await leg(context, place1.place, stops[0]!, place1.mode);
    const second = await leg(context, place2.place, stops[0]!, place2.mode);
    return closeEnough("The two travel times, in seconds,", second.seconds, first.seconds, threshold);
  },
});

export const journeyOps: Op[] = [evenLegs, smallDetour, meetingPoint];
