import { formatDuration, type TimelineRow } from "@alidade/core/reports";
import type { ReactNode } from "react";

import { Axis } from "../charts/bars.js";
import { percent } from "../charts/scale.js";
import { Card } from "../ui/layout.js";

const DEEPEST_INDENT = 8;
const THINNEST_BAR = 0.006;

export function Timeline({ rows }: { rows: TimelineRow[] }): ReactNode {
  const length = rows.reduce((latest, { start, ms }) => Math.max(latest, start + ms), 1);
  return (
    <Card title="Timeline" aside="bars that overlap ran at once">
      <ol className="timeline scroll">
        {rows.map(({ kind, name, path, depth, start, ms, isError }, index) => {
          const width = Math.max(ms / length, THINNEST_BAR);
          return (
            <li key={index} className={isError ? "fault" : kind} title={`${path}: from ${formatDuration(start)}`}>
              <span className="clipped" style={{ paddingLeft: Math.min(depth, DEEPEST_INDENT) * 12 }}>
                <span className="muted">{kind}</span> {name}
              </span>
              <span className="track">
                <span style={{ left: percent(Math.min(start / length, 1 - width)), width: percent(width) }} />
              </span>
              <span className="number muted">{formatDuration(ms)}</span>
            </li>
          );
        })}
        <li aria-hidden>
          <Axis ticks={[0, 0.5, 1]} label={(share) => formatDuration(share * length)} />
        </li>
      </ol>
    </Card>
  );
}
