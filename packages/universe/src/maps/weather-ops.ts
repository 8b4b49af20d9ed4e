import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { type OpResult, preview, type Value } from "@alidade/dsl";
import { fetchForecast, type ForecastPeriod } from "@alidade/plugins";

import { listAt, PASSED, toNumber, wrong } from "../shared/answers.js";
import { addDays, utcDay } from "../shared/days.js";
import { outage } from "../shared/http.js";
import { NEEDS_MAPS_KEY } from "./google.js";
import { hasType, mentions } from "./names.js";
import { fieldOf, placeName, resolveStop, stopsOf } from "./stops.js";

const WEATHER = { name: "The weather service" };

const point = z.object({ latitude: z.number().min(-90).max(90), longitude: z.number().min(-180).max(180) });
const rule = z
  .object({
    condition_type: z.enum(["rain_or_not", "temperature_higher_than"]),
    condition_value: z.union([z.number(), z.string()]).nullish().describe("The temperature, in degrees Fahrenheit."),
    night_or_not: z.boolean().describe("Whether tomorrow's night is meant, and not its day."),
    options: z.tuple([placeName, placeName]).describe("The place type if the condition holds, and if it does not."),
  })
  .refine((args) => args.condition_type === "rain_or_not" || toNumber(args.condition_value) !== undefined, {
    path: ["condition_value"],
    message: "Expected a temperature",
  });
type Point = z.infer<typeof point>;
type Rule = z.infer<typeof rule>;

/** A start time, such as `2025-06-03T18:00:00-04:00`, is in the place's own zone. */
function startsTomorrow(startTime: string, now: Date): boolean {
  const offsetMs = Date.parse(`${startTime.slice(0, 19)}Z`) - Date.parse(startTime);
  const today = utcDay(now.getTime() + offsetMs);
  return startTime.startsWith(addDays(today, 1));
}

async function tomorrowAt({ env, lookUp, now }: CheckContext, place: Point, atNight: boolean): Promise<ForecastPeriod> {
  const { latitude, longitude } = place;
  const periods = await lookUp("forecast", { latitude, longitude }, (tools) =>
    fetchForecast(latitude, longitude, { ...tools, env }),
  );
  const time = await now();
  // The small hours count as a night too, so tomorrow's own night is the last one.
  const period = periods.findLast(
    ({ startTime, isDaytime }) => isDaytime === !atNight && startTime && startsTomorrow(startTime, time),
  );
  if (!period) throw outage(WEATHER, `has no forecast for tomorrow at ${latitude}, ${longitude}.`);
  return period;
}

function holds(
  { condition_type, condition_value }: Rule,
  { name, detailedForecast, temperature }: ForecastPeriod,
): boolean {
  if (condition_type === "rain_or_not" && detailedForecast) return /rain|shower|thunderstorm/i.test(detailedForecast);
  if (condition_type !== "rain_or_not" && typeof temperature === "number") return temperature > Number(condition_value);
  throw outage(WEATHER, `sent an incomplete forecast for ${name}.`);
}

async function suitsWeather(answer: Value, context: CheckContext & { args: Rule }, points: Point[]): Promise<OpResult> {
  const { args } = context;
  const stop = stopsOf(listAt(answer, "stops"))[0]!;
  const stated = fieldOf(stop, "place type");
  const periods = await Promise.all(points.map((place) => tomorrowAt(context, place, args.night_or_not)));
  const [ifSo, ifNot] = args.options;
  const [wanted, other] = periods.every((period) => holds(args, period)) ? [ifSo, ifNot] : [ifNot, ifSo];
  if (!mentions(stated, wanted) || mentions(stated, other))
    wrong(`The forecast calls for a ${wanted}, but \`place type\` is ${preview(stated)}.`);
  const { name, types } = await resolveStop(context, stop);
  return hasType(types, wanted)
    ? PASSED
    : wrong(`${preview(name)} has the types ${types.join(", ")}, and not ${wanted}.`);
}

export const weatherOps: Op[] = [
  defineOp({
    name: "weather.check_place_type_with_weather",
    description: "The first stop is of the type that tomorrow's forecast for one point calls for.",
    args: rule.safeExtend(point.shape),
    needs: () => NEEDS_MAPS_KEY,
    run: (answer, context) => suitsWeather(answer, context, [context.args]),
  }),
  defineOp({
    name: "weather.check_place_type_with_multiple_weather",
    description: "The first stop is of the type that tomorrow's forecasts for two points call for.",
    args: rule.safeExtend({ geocode_1: point, geocode_2: point }),
    needs: () => NEEDS_MAPS_KEY,
    run: (answer, context) => suitsWeather(answer, context, [context.args.geocode_1, context.args.geocode_2]),
  }),
];
