import { place } from "../stand-ins/google-maps.js";
import { FARE } from "../stand-ins/shops.js";

const TICKERS = ["KO", "PEP", "JNJ", "PG"];

/** What goes in a slot of an output format, by its key. `count` tells one place of an answer from another. */
const SLOTS = [
  [/^place id$/, (_, count) => place(`Place ${count}`).place_id],
  [/^(?:name|address|full address|first_place|second_place)$/, (_, count) => `Place ${count}`],
  [/^PLACE_NAME/, () => "4.5"],
  [/^elevation/, () => "1200"],
  [/^price$/, () => FARE],
  [/^tickers?$/, (_, count) => TICKERS[count % TICKERS.length]],
  [/^Date Reported$/, () => "31032025"],
  [/^date$/, (sample) => sample.split("/").at(-1)],
  [/^expiration$/, () => "2030-01-18"],
  [/^in_the_money$/, () => false],
];

function fillSlot(sample, key, count) {
  const own = SLOTS.find(([pattern]) => pattern.test(key));
  if (own) return own[1](sample, count);
  if (/^\[number\]/i.test(sample)) return "12.5";
  // The first of "a/b" or "[a or b]", or else the slot's own name.
  return sample.replace(/^[[<]|[\]>]$/g, "").split(/\/| or /)[0];
}

/** A well-formed answer in a task's output format. It is seldom right, but it gets past every op's reading of it. */
export function fillFormat(format) {
  let count = 0;
  function fill(sample, key, at) {
    if (Array.isArray(sample)) return sample.filter((item) => item !== "...").map((item) => fill(item, key, count++));
    if (typeof sample === "string") return fillSlot(sample, key, at);
    if (typeof sample !== "object" || sample === null) return sample;
    const own = count++;
    return Object.fromEntries(Object.entries(sample).map(([name, item]) => [name, fill(item, name, own)]));
  }
  return fill(format, "", 0);
}
