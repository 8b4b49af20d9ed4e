import type { NamedScore, Summary } from "../../statistics/summary.js";
import { clip, formatPercent } from "../format.js";
import { type Markup, markup } from "../markup.js";
import { contendersOf, costPlotOf, describeScore, MOST_BARS, QUARTERS } from "../plot.js";

const WIDTH = 520;
const COLOURS = 6;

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
    return markup`<g><title>${describeScore(score)}</title>
      <text class="name" x="${left}" y="${y - 12}">${clip(score.name || "(none)", 56)} <tspan class="value" dx="4">${formatPercent(score.successRate)}</tspan></text>
      <rect class="bar" x="${left}" y="${y - 7}" width="${x(score.successRate) - left}" height="14" rx="3"/>
      <path class="whisker" d="M${low} ${y - 5}v10m0 -5H${high}m0 -5v10"/></g>`;
  });
  const rest = allScores.length - scores.length;
  const footer = rest > 0 && markup`<p class="muted">The table below has ${rest} more.</p>`;
  return figure(title, bottom + 22, markup`${grid}${bars}`, footer);
}

export function costChart(summary: Summary): Markup {
  const { axisTitle, ticks, points } = costPlotOf(contendersOf(summary));
  const [left, right, top, bottom] = [46, WIDTH - 30, 12, 192];
  const y = (rate: number): number => bottom - rate * (bottom - top);
  const grid = ticks.map(
    ({ share, label }) => markup`<path class="grid" d="M${left} ${y(share)}H${right}"/>
      <text class="tick" x="${left - 12}" y="${y(share) + 4}" text-anchor="end">${formatPercent(share)}</text>
      <text class="tick" x="${left + share * (right - left)}" y="${bottom + 22}" text-anchor="middle">${label}</text>`,
  );
  const marks = points.map(({ score, share, description }, index) => {
    const x = left + share * (right - left);
    const [low, high] = score.interval.map(y);
    return markup`<g class="series-${index % COLOURS}"><title>${description}</title>
      <path class="range" d="M${x - 4} ${low}h8m-4 0V${high}m-4 0h8"/><circle cx="${x}" cy="${y(score.successRate)}" r="8"/>
      <text class="number" x="${x}" y="${y(score.successRate) + 3.5}" text-anchor="middle">${index + 1}</text></g>`;
  });
  const legend = points.map(
    ({ score: { name } }, index) =>
      markup`<li class="series-${index % COLOURS}"><b>${index + 1}</b>${name || "(none)"}</li>`,
  );
  const label = markup`<text class="tick" x="${(left + right) / 2}" y="${bottom + 42}" text-anchor="middle">${axisTitle}</text>`;
  return figure(
    "Cost against score",
    bottom + 48,
    markup`${grid}${marks}${label}`,
    markup`<ul class="legend">${legend}</ul>`,
  );
}
