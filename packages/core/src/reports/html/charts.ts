import { totalTokens } from "../../model/messages.js";
import type { NamedScore, Summary } from "../../statistics/summary.js";
import { clip, formatCost, formatCount, formatInterval, formatPercent } from "../format.js";
import { type Markup, markup } from "../markup.js";

const WIDTH = 520;
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const COLOURS = 6;
/** More marks than these cannot be read. The tables have them all. */
const MOST_BARS = 20;
const MOST_POINTS = 12;

function describe({ name, successRate, interval }: NamedScore): string {
  return `${name}: ${formatPercent(successRate)}, 95% interval ${formatInterval(interval)}`;
}

function figure(title: string, height: number, marks: Markup, footer?: Markup | false): Markup {
  return markup`<figure class="card"><figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${title}">${marks}</svg>${footer}</figure>`;
}

export function barChart(title: string, allScores: NamedScore[]): Markup {
  const scores = allScores.slice(0, MOST_BARS);
  const [left, right, rowHeight] = [10, WIDTH - 18, 40];
  const bottom = scores.length * rowHeight + 4;
  const x = (rate: number): number => left + rate * (right - left);
  const grid = QUARTERS.map(
    (rate) => markup`<path class="grid" d="M${x(rate)} 0V${bottom}"/>
      <text class="tick" x="${x(rate)}" y="${bottom + 16}" text-anchor="middle">${formatPercent(rate)}</text>`,
  );
  const bars = scores.map((score, index) => {
    const y = index * rowHeight + 27;
    const [low, high] = score.interval.map(x);
    return markup`<g><title>${describe(score)}</title>
      <text class="name" x="${left}" y="${y - 12}">${clip(score.name || "(none)", 56)} <tspan class="value" dx="4">${formatPercent(score.successRate)}</tspan></text>
      <rect class="bar" x="${left}" y="${y - 7}" width="${x(score.successRate) - left}" height="14" rx="3"/>
      <path class="whisker" d="M${low} ${y - 5}v10m0 -5H${high}m0 -5v10"/></g>`;
  });
  const rest = allScores.length - scores.length;
  const footer = rest > 0 && markup`<p class="muted">The table below has ${rest} more.</p>`;
  return figure(title, bottom + 22, markup`${grid}${bars}`, footer);
}

/** The least round number whose quarters make ticks that reach `largest`. */
function axisEnd(largest: number): number {
  if (largest <= 0) return 4;
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return ([2, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 12) * magnitude;
}

/** A point for each agent, or with one agent for each category. Tokens stand in where cost tells nothing. */
export function costChart({ agents, categories }: Summary): Markup {
  const scores = (agents.length > 1 || categories.length === 1 ? agents : categories).slice(0, MOST_POINTS);
  const isUnknown = scores.some(({ cost }) => cost === null);
  const byCost = !isUnknown && scores.some(({ cost }) => cost !== 0);
  const spendOf = (score: NamedScore): number => (byCost ? (score.cost ?? 0) : totalTokens(score.usage)) / score.trials;
  const formatSpend = byCost ? formatCost : formatCount;
  const axisTitle = byCost
    ? "Cost per trial"
    : `Tokens per trial (${isUnknown ? "a price is unknown" : "nothing had a cost"})`;

  const [left, right, top, bottom] = [46, WIDTH - 30, 12, 192];
  const end = axisEnd(Math.max(...scores.map(spendOf)));
  const y = (rate: number): number => bottom - rate * (bottom - top);
  const grid = QUARTERS.map(
    (share) => markup`<path class="grid" d="M${left} ${y(share)}H${right}"/>
      <text class="tick" x="${left - 12}" y="${y(share) + 4}" text-anchor="end">${formatPercent(share)}</text>
      <text class="tick" x="${left + share * (right - left)}" y="${bottom + 22}" text-anchor="middle">${formatSpend(share * end)}</text>`,
  );
  const points = scores.map((score, index) => {
    const x = left + (spendOf(score) / end) * (right - left);
    const [low, high] = score.interval.map(y);
    return markup`<g class="series-${index % COLOURS}"><title>${describe(score)}; ${formatSpend(spendOf(score))} per trial</title>
      <path class="range" d="M${x - 4} ${low}h8m-4 0V${high}m-4 0h8"/><circle cx="${x}" cy="${y(score.successRate)}" r="8"/>
      <text class="number" x="${x}" y="${y(score.successRate) + 3.5}" text-anchor="middle">${index + 1}</text></g>`;
  });
  const legend = scores.map(
    ({ name }, index) => markup`<li class="series-${index % COLOURS}"><b>${index + 1}</b>${name || "(none)"}</li>`,
  );
  const label = markup`<text class="tick" x="${(left + right) / 2}" y="${bottom + 42}" text-anchor="middle">${axisTitle}</text>`;
  return figure(
    "Cost against score",
    bottom + 48,
    markup`${grid}${points}${label}`,
    markup`<ul class="legend">${legend}</ul>`,
  );
}
