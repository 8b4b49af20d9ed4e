import type { MatchLogic, ModelPrice } from "@pydantic/genai-prices";

import type { ModelReply } from "../model/messages.js";
import type { ModelIdentity } from "../model/model.js";

/** Dollars per million tokens. */
export interface PriceOverride {
  input: number;
  output: number;
  cachedInput?: number | undefined;
}

/** What one reply cost, in dollars. */
export type Price = (reply: Pick<ModelReply, "usage" | "cacheWrite">) => number;

const MILLION = 1_000_000;
const MINUTE_MS = 60_000;

/** What names a release of a model and not another model: a date, a revision, `latest` or `preview`. */
const RELEASE_SUFFIX = /[-@](?:\d{8}|\d{4}-\d\d-\d\d|\d\d-\d{4}|\d\d-\d\d|\d{3,4}|v\d:\d|latest|preview)$/;

function literalsOf(match: MatchLogic | undefined): string[] {
  if (!match) return [];
  if ("or" in match) return match.or.flatMap(literalsOf);
  if ("and" in match) return match.and.flatMap(literalsOf);
  // A pattern that is anchored at both ends spells a name out, as a literal does.
  return Object.values(match);
}

function spellsOut(name: string, id: string, match: MatchLogic | undefined): boolean {
  const plain = (text: string): string => text.toLowerCase().replaceAll(".", "-");
  return [id, ...literalsOf(match)].some((literal) =>
    /^\^.*\$$/.test(literal) ? new RegExp(literal).test(name) : plain(literal) === plain(name),
  );
}

/** The package also matches by prefix and substring, which would give a new model the price of an old one. */
function isReleaseOf(name: string, id: string, match: MatchLogic): boolean {
  if (spellsOut(name, id, match)) return true;
  return RELEASE_SUFFIX.test(name) && isReleaseOf(name.replace(RELEASE_SUFFIX, ""), id, match);
}

/** A tier's rate applies to the whole request once its prompt is longer than the tier's start. */
function rateOf(rate: ModelPrice[string], promptTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => promptTokens > start)?.price ?? rate.base;
}

/** Agrees with the package's `calcPrice`, which validates its tables on every call and is too slow for each step. */
function costAt(rates: ModelPrice, { usage, cacheWrite = 0 }: Parameters<Price>[0]): number {
  const prompt = usage.input + usage.cachedInput;
  const input = rateOf(rates.input_mtok, prompt) ?? 0;
  const output = rateOf(rates.output_mtok, prompt) ?? 0;
  const tokens =
    (usage.input - cacheWrite) * input +
    cacheWrite * (rateOf(rates.cache_write_mtok, prompt) ?? input) +
    usage.cachedInput * (rateOf(rates.cache_read_mtok, prompt) ?? input) +
    usage.output * output +
    usage.reasoning * (rateOf(rates.output_reasoning_mtok, prompt) ?? output);
  return tokens / MILLION + (rateOf(rates.requests_kcount, prompt) ?? 0) / 1000;
}

/** The price of a model's replies, from the bundled list. Undefined when it is unknown. */
export async function priceOf(identity: ModelIdentity, override?: PriceOverride): Promise<Price | undefined> {
  if (override) {
    const rates = { input_mtok: override.input, output_mtok: override.output, cache_read_mtok: override.cachedInput };
    return (reply) => costAt(rates, reply);
  }
  if (identity.free) return () => 0;

  const { calcPrice } = await import("@pydantic/genai-prices");
  const name = identity.model.toLowerCase().replace(/^models\//, "");
  const lookUp = (): ReturnType<typeof calcPrice> => calcPrice({}, name, { providerId: identity.provider });
  const listed = lookUp();
  if (!listed) return undefined;
  const { provider, model } = listed;
  if (!spellsOut(identity.provider, provider.id, provider.provider_match)) return undefined;
  if (!isReleaseOf(name, model.id, model.match)) return undefined;
  // An entry with no rates is a model that nobody has priced, unless its name says that it is free.
  if (listed.model_price.input_mtok === undefined && !name.endsWith(":free")) return undefined;

  let rates = listed.model_price;
  if (!Array.isArray(model.prices)) return (reply) => costAt(rates, reply);
  // These rates depend on the date or the time of day.
  let ratesMinute = 0;
  return (reply) => {
    const minute = Math.floor(Date.now() / MINUTE_MS);
    if (minute !== ratesMinute) rates = lookUp()?.model_price ?? rates;
    ratesMinute = minute;
    return costAt(rates, reply);
  };
}
