import { defineOp, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { PASSED, textAt, wrong } from "../shared/answers.js";
import { outage, type Service } from "../shared/http.js";
import { dateAfter, lintDays } from "./days.js";
import { NEEDS_BROWSER, readPrices } from "./read-page.js";

const SENTOSA: Service = { name: "Resorts World Sentosa", url: "https://www.rwsentosa.com", variable: "RWSENTOSA_URL" };

function readPrice(text: string): { currency: string; amount: number } {
  const currency = /^[A-Z]{2,3}|^\D*/.exec(text)?.[0].trim();
  const amount = /\d+(?:\.\d+)?/.exec(text.replaceAll(",", ""))?.[0];
  if (!currency || !amount) throw outage(SENTOSA, `shows ${preview(text)}, which is no price.`);
  return { currency, amount: Number(amount) };
}

export const checkTicketPrice = defineOp({
  name: "playwright.check_rwsentosa_price_with_conditions",
  description: "The answer's `price` is what Resorts World Sentosa now asks for the tickets, written as `SGD83.00`.",
  args: z.object({
    theme_parks: z.array(z.string().min(1)).min(1).describe("The parks' codes, such as `USS`."),
    days_after: z.int().nonnegative().default(0).describe("Days from today to the visit."),
    adults: z.int().nonnegative().default(0).describe("How many adults visit each park."),
    children: z.int().nonnegative().default(0).describe("How many children visit each park."),
  }),
  needs: () => NEEDS_BROWSER,
  lint: ({ question, args: { days_after } }) => lintDays(question, { days_after }),
  async run(answer, context) {
    const given = textAt(answer, "price");
    const { theme_parks, days_after, adults, children } = context.args;
    const currencies = new Set<string>();
    let total = 0;
    for (const park of theme_parks) {
      const prices = await readPrices(context, SENTOSA, {
        path: "/en/reservations/attraction-selection",
        query: { ThemeParkCode: park, VisitDate: dateAfter(await context.now(), days_after) },
        rows: ".attraction-booking-widget__control .control-wrapper",
        price: ".attraction-booking-widget__control__qty .rws__input-bottom-text .m-0 b",
        count: 2,
      });
      // The adults' row comes first.
      for (const [row, { currency, amount }] of prices.map(readPrice).entries()) {
        currencies.add(currency);
        total += amount * (row === 0 ? adults : children);
      }
    }
    const [currency, other] = currencies;
    if (other) throw outage(SENTOSA, `shows prices in both ${currency} and ${other}.`);
    const wanted = `${currency}${total.toFixed(2)}`;
    return given === wanted ? PASSED : wrong(`The tickets cost ${wanted}, not ${preview(given)}.`);
  },
});
