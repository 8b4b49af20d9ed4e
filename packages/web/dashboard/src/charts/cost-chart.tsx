import { costPlotOf, formatPercent, type PricedScore } from "@alidade/core/reports";
import type { ReactNode } from "react";

import { Card } from "../ui/layout.js";
import { percent } from "./scale.js";

const COLOURS = 6;

const colourOf = (index: number): string => `var(--series-${index % COLOURS})`;
const heightOf = (rate: number): string => percent(1 - rate);

export function CostChart({ scores }: { scores: PricedScore[] }): ReactNode {
  const { axisTitle, ticks, points } = costPlotOf(scores);
  const aside =
    points.length < scores.length ? `the first ${points.length} of ${scores.length}` : "up and left is better";
  return (
    <Card title="Cost against score" aside={aside}>
      <figure className="plot">
        <svg role="img" aria-label={points.map(({ description }) => description).join(". ")}>
          {ticks.map(({ share, label }) => (
            <g key={share}>
              <line className="grid" x2="100%" y1={heightOf(share)} y2={heightOf(share)} />
              <text x={-14} y={heightOf(share)} dy={4} textAnchor="end">
                {formatPercent(share)}
              </text>
              <text x={percent(share)} y="100%" dy={20} textAnchor="middle">
                {label}
              </text>
            </g>
          ))}
          <text x="50%" y="100%" dy={36} textAnchor="middle">
            {axisTitle}
          </text>
          {points.map(({ score, share, description }, index) => {
            const [x, y] = [percent(share), heightOf(score.successRate)];
            const [low, high] = score.interval.map(heightOf);
            return (
              <g key={index} style={{ color: colourOf(index) }}>
                <title>{description}</title>
                <line className="range" x1={x} x2={x} y1={low} y2={high} />
                <circle cx={x} cy={y} r={9} />
                <text className="rank" x={x} y={y} dy={3.5} textAnchor="middle">
                  {index + 1}
                </text>
              </g>
            );
          })}
        </svg>
        <ul className="legend">
          {points.map(({ score }, index) => (
            <li key={index}>
              <b style={{ background: colourOf(index) }}>{index + 1}</b>
              {score.name || "(none)"}
            </li>
          ))}
        </ul>
      </figure>
    </Card>
  );
}
