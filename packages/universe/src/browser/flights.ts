import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { needsPage } from "../notion/earlier-pages.js";
import { pageTitle, readText } from "../notion/pages.js";
import { PASSED, textAt, wrong } from "../shared/answers.js";
import type { Service } from "../shared/http.js";
import { dateAfter, lintDays } from "./days.js";
import { NEEDS_BROWSER, readPrices } from "./read-page.js";

const BOOKING: Service = { name: "Booking.com", url: "https://flights.booking.com", variable: "BOOKING_FLIGHTS_URL" };

const count = z.int().nonnegative();
const place = (description: string): z.ZodDefault<z.ZodString> => z.string().default("").describe(description);

const flight = z.object({
  from_location: z.string().min(1).describe("Where it leaves from, such as `SIN.AIRPORT`."),
  to_location: z.string().min(1).describe("Where it goes."),
  from_country: place("The first place's country code."),
  to_country: place("The second place's country code."),
  from_location_name: place("The first place's name."),
  to_location_name: place("The second place's name."),
  depart_days_after: count.default(0).describe("Days from today to the departure."),
  return_days_after: count.optional().describe("Days from the departure to the return."),
  flight_type: z.enum(["ONEWAY", "ROUNDTRIP"]).default("ONEWAY").describe("One way, or there and back."),
  cabin_class: z.string().default("ECONOMY").describe("The cabin, such as `BUSINESS`."),
  adults: count.default(1).describe("How many adults fly."),
  children: count.default(0).describe("How many children fly."),
  stops: count.default(0).describe("The most stops."),
  sort: z.enum(["CHEAPEST", "FASTEST", "BEST"]).default("CHEAPEST").describe("Which flight is listed first."),
  travel_purpose: z.string().default("leisure").describe("`leisure` or `business`."),
});

type Flight = z.infer<typeof flight>;

const lint: NonNullable<Op<unknown, Flight>["lint"]> = ({ question, args: { depart_days_after, return_days_after } }) =>
  lintDays(question, { depart_days_after, return_days_after });

async function firstFare(context: CheckContext, args: Flight): Promise<string> {
  const now = await context.now();
  const { depart_days_after: departure, return_days_after: stay } = args;
  const [fare] = await readPrices(context, BOOKING, {
    path: `/flights/${encodeURIComponent(`${args.from_location}-${args.to_location}`)}/`,
    query: {
      type: args.flight_type,
      adults: args.adults || "",
      children: args.children || "",
      cabinClass: args.cabin_class,
      from: args.from_location,
      to: args.to_location,
      fromCountry: args.from_country,
      toCountry: args.to_country,
      // Tasks write a space as `+`.
      fromLocationName: args.from_location_name.replaceAll("+", " "),
      toLocationName: args.to_location_name.replaceAll("+", " "),
      depart: dateAfter(now, departure),
      return: stay === undefined ? "" : dateAfter(now, departure + stay),
      sort: args.sort,
      travelPurpose: args.travel_purpose,
      stops: args.stops,
    },
    rows: "#flightcard-0",
    price: '[data-testid="upt_price"]',
    count: 1,
  });
  return fare!;
}

const checkFlightPrice = defineOp({
  name: "playwright.check_flight_price",
  description: "The answer's `price` is exactly the fare of the first flight that Booking.com now lists.",
  args: flight,
  needs: () => NEEDS_BROWSER,
  lint,
  async run(answer, context) {
    const given = textAt(answer, "price");
    const fare = await firstFare(context, context.args);
    return given === fare ? PASSED : wrong(`Booking.com shows ${preview(fare)}, not ${preview(given)}.`);
  },
});

const checkFlightPriceWithNotion = defineOp({
  name: "playwright.check_flight_price_with_notion",
  description: "The Notion page says exactly `The cheapest flight price: ` and that fare.",
  args: flight.extend({ notion_page_title: pageTitle }),
  needs: ({ notion_page_title }, task) => ({ ...NEEDS_BROWSER, ...needsPage(notion_page_title, task) }),
  lint,
  async run(_, context) {
    const text = await readText(context, context.args.notion_page_title);
    const wanted = `The cheapest flight price: ${await firstFare(context, context.args)}`;
    return text === wanted ? PASSED : wrong(`The page says ${preview(text)}, not ${preview(wanted)}.`);
  },
});

export const flightOps: readonly Op[] = [checkFlightPrice, checkFlightPriceWithNotion];
