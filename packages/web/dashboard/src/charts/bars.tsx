import type { Counts } from "@alidade/core";
import { describeScore, formatCount, formatPercent, MOST_BARS, QUARTERS, type RatedScore } from "@alidade/core/reports";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { Card } from "../ui/layout.js";
import { percent } from "./scale.js";

export const STATUSES = ["passed", "failed", "errored"] as const;

export function ErrorBar({ score }: { score: RatedScore }): ReactNode {
  const [low, high] = score.interval;
  return (
    <span className="error-bar" role="img" aria-label={describeScore(score)} title={describeScore(score)}>
      <span className="value" style={{ width: percent(score.successRate) }} />
      <span className="whisker" style={{ left: percent(low), width: percent(high - low) }} />
    </span>
  );
}

export function Axis({ ticks, label }: { ticks: number[]; label: (share: number) => string }): ReactNode {
  return (
    <span className="axis" aria-hidden>
      {ticks.map((share) => (
        <span key={share} style={{ left: percent(share) }}>
          {label(share)}
        </span>
      ))}
    </span>
  );
}

interface BarChartProps {
  title: string;
  scores: RatedScore[];
  hrefOf: (name: string) => string;
}

export function BarChart({ title, scores, hrefOf }: BarChartProps): ReactNode {
  const shown = scores.length > MOST_BARS ? `the first ${MOST_BARS} of ${scores.length}, ` : "";
  return (
    <Card title={title} aside={`${shown}with 95% intervals`}>
      <ul className="bars">
        {scores.slice(0, MOST_BARS).map((score) => (
          <li key={score.name}>
            <Link href={hrefOf(score.name)}>
              <span className="clipped" title={score.name}>
                {score.name || "(none)"}
              </span>
              <ErrorBar score={score} />
              <b className="number">{formatPercent(score.successRate)}</b>
            </Link>
          </li>
        ))}
        <li aria-hidden>
          <div>
            <Axis ticks={QUARTERS} label={formatPercent} />
          </div>
        </li>
      </ul>
    </Card>
  );
}

export function Progress({ counts, planned }: { counts: Counts; planned: number }): ReactNode {
  const whole = Math.max(planned, counts.trials, 1);
  const text = STATUSES.map((status) => `${formatCount(counts[status])} ${status}`).join(", ");
  return (
    <span
      className="progress"
      role="progressbar"
      aria-label="Trials"
      aria-valuenow={counts.trials}
      aria-valuemax={whole}
      aria-valuetext={text}
      title={text}
    >
      {STATUSES.map((status) => (
        <span key={status} className={status} style={{ width: percent(counts[status] / whole) }} />
      ))}
    </span>
  );
}
