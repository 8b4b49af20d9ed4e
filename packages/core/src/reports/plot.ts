import { totalTokens } from "../model/messages.js";
import type { NamedScore, Summary } from "../statistics/summary.js";
import { formatCost, formatCount, formatInterval, formatPercent } from "./format.js";

// What the charts show, apart from how each is drawn.

export const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
/** More marks than these cannot be read. The tables have them all. */
export const MOST_BARS = 20;
const MOST_POINTS = 12;

export type RatedScore = Pick<NamedScore, "name" | "successRate" | "interval">;
export type PricedScore = RatedScore & Pick<NamedScore, "trials" | "cost" | "usage">;

export interface CostPlot {
  axisTitle: string;
  ticks: { share: number; label: string }[];
  /** `share` is how far along the axis it stands. */
  points: { score: PricedScore; share: number; description: string }[];
}

export function describeScore({ name, successRate, interval }: RatedScore): string {
  return `${name}: ${formatPercent(successRate)}, 95% interval ${formatInterval(interval)}`;
}

/** The least round number whose quarters make ticks that reach `largest`. */
export function axisEnd(largest: number): number {
  if (largest <= 0) return 4;
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return ([2, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 12) * magnitude;
}

/** The leaderboard. Without one: each benchmark if they differ in their agents, or else each category. */
export function contendersOf({ leaderboard, agents, benchmarks, categories }: Summary): NamedScore[] {
  if (leaderboard.length > 1) return leaderboard;
  if (agents.length > 1) return benchmarks;
  return categories.length === 1 ? agents : categories;
}

/** Tokens stand in where cost tells nothing. */
export function costPlotOf(allScores: readonly PricedScore[]): CostPlot {
  const scores = allScores.slice(0, MOST_POINTS);
  const isUnknown = scores.some(({ cost }) => cost === null);
  const byCost = !isUnknown && scores.some(({ cost }) => cost !== 0);
  const spendOf = (score: PricedScore): number =>
    (byCost ? (score.cost ?? 0) : totalTokens(score.usage)) / score.trials;
  const formatSpend = byCost ? formatCost : formatCount;
  const end = axisEnd(Math.max(...scores.map(spendOf)));
  return {
    axisTitle: byCost
      ? "Cost per trial"
      : `Tokens per trial (${isUnknown ? "a price is unknown" : "nothing had a cost"})`,
    ticks: QUARTERS.map((share) => ({ share, label: formatSpend(share * end) })),
    points: scores.map((score) => ({
      score,
      share: spendOf(score) / end,
      description: `${describeScore(score)}; ${formatSpend(spendOf(score))} per trial`,
    })),
  };
}
