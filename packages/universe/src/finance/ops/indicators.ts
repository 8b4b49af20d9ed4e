import { z } from "@alidade/core";

import { sum } from "./figures.js";

/** Buy, sell or hold. */
type Vote = 1 | -1 | 0;

export interface Indicator {
  /** How many closes it reads. With fewer, it holds. */
  bars: number;
  /** Given exactly that many closes, oldest first. */
  vote(closes: number[]): Vote;
}

const voteOf = (buy: boolean, sell: boolean): Vote => (buy ? 1 : sell ? -1 : 0);
const mean = (values: number[]): number => sum(values) / values.length;
const window = (bars: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(2500).default(bars);

const crossover = z
  .strictObject({ short_window: window(10), long_window: window(50) })
  .transform(({ short_window: short, long_window: long }): Indicator => ({
    bars: Math.max(short, long) + 1,
    vote(closes) {
      const lead = (values: number[]): number => mean(values.slice(-short)) - mean(values.slice(-long));
      const [now, before] = [lead(closes), lead(closes.slice(0, -1))];
      return voteOf(now > 0 && before <= 0, now < 0 && before >= 0);
    },
  }));

const bollinger = z
  .strictObject({ window: window(20), std_dev: z.number().default(2) })
  .transform(({ window: bars, std_dev: width }): Indicator => ({
    bars,
    vote(closes) {
      const middle = mean(closes);
      const deviation = Math.sqrt(sum(closes.map((close) => (close - middle) ** 2)) / (bars - 1));
      return voteOf(closes.at(-1)! < middle - width * deviation, closes.at(-1)! > middle + width * deviation);
    },
  }));

const rateOfChange = z
  .strictObject({
    roc_period: window(12),
    overbought_threshold: z.number().default(20),
    oversold_threshold: z.number().default(-20),
  })
  .transform((params): Indicator => ({
    bars: params.roc_period + 1,
    vote(closes) {
      const percent = ((closes.at(-1)! - closes[0]!) / closes[0]!) * 100;
      return voteOf(percent < params.oversold_threshold, percent > params.overbought_threshold);
    },
  }));

const breakout = z
  .strictObject({ breakout_period: window(20), sell_threshold: z.number().default(0.97) })
  .transform((params): Indicator => ({
    bars: params.breakout_period + 1,
    vote(closes) {
      const high = Math.max(...closes.slice(0, -1));
      return voteOf(closes.at(-1)! > high, closes.at(-1)! < high * params.sell_threshold);
    },
  }));

const distanceFromMean = z
  .strictObject({ ma_period: window(20), threshold: z.number().default(0.05) })
  .transform(({ ma_period: bars, threshold }): Indicator => ({
    bars,
    vote(closes) {
      const distance = (closes.at(-1)! - mean(closes)) / mean(closes);
      return voteOf(distance < -threshold, distance > threshold);
    },
  }));

const INDICATORS = {
  moving_average_crossover: crossover,
  mean_reversion_bollinger: bollinger,
  roc_reversal: rateOfChange,
  price_breakout: breakout,
  ma_distance_reversion: distanceFromMean,
};
type Name = keyof typeof INDICATORS;

const COMBINATIONS: [Name, Name][] = [
  ["mean_reversion_bollinger", "moving_average_crossover"],
  ["mean_reversion_bollinger", "roc_reversal"],
  ["mean_reversion_bollinger", "ma_distance_reversion"],
];

const alone = Object.entries(INDICATORS).map(([name, params]) =>
  z.object({ name: z.literal(name), params: z.prefault(params, {}).transform((indicator) => [indicator]) }),
);

const combined = COMBINATIONS.map((names) => {
  const parts = Object.fromEntries(names.map((name) => [`${name}_params`, z.prefault(INDICATORS[name], {})]));
  const params = z
    .strictObject(parts)
    .prefault({})
    .transform((indicators) => Object.values(indicators));
  return z.object({ name: z.literal(names.join("_plus_")), params });
});

/** Reads `{name, params}` as the indicators that vote. */
export const strategy: z.ZodType<Indicator[]> = z
  .discriminatedUnion("name", [alone[0]!, ...alone.slice(1), ...combined])
  .transform(({ params }) => params);

export function signalOf(indicators: Indicator[], closes: number[]): "buy" | "sell" | "hold" {
  const votes = indicators.map((each) => (closes.length < each.bars ? 0 : each.vote(closes.slice(-each.bars))));
  return sum(votes) > 0 ? "buy" : sum(votes) < 0 ? "sell" : "hold";
}
