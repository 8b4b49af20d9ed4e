import type { Comparison } from "@alidade/core";
import { counted, formatCount, formatPercent } from "@alidade/core/reports";
import type { ReactNode } from "react";

import { percent } from "../charts/scale.js";
import { useAddress } from "../ui/address.js";
import { Badge } from "../ui/badge.js";
import { Card, DataTable, Figures } from "../ui/layout.js";
import { PAGE_LENGTH, Pager, useOffset } from "../ui/pager.js";
import { Segments } from "../ui/pickers.js";
import { Notice } from "../ui/states.js";
import { type Sides, TaskPair } from "./task-pair.js";

const UNPAIRED = { "only-in-a": "only in A", "only-in-b": "only in B", errored: "with no graded trial on one side" };

function points(fraction: number): string {
  return `${fraction > 0 ? "+" : fraction < 0 ? "−" : ""}${Math.abs(fraction * 100).toFixed(1)}`;
}

function Difference({ verdict, delta, interval: [low, high] }: Comparison): ReactNode {
  const reach = 1.15 * Math.max(Math.abs(low), Math.abs(high), 0.05);
  const at = (value: number): number => 0.5 + value / reach / 2;
  const meaning =
    verdict === "inconclusive"
      ? "The interval includes zero, so chance could explain the difference."
      : `B is ${verdict} than A: the interval leaves out zero.`;
  return (
    <div className="stack tight padded">
      <p>{meaning}</p>
      <span className={`error-bar ${verdict}`} aria-hidden>
        <span className="zero" />
        <span className="whisker" style={{ left: percent(at(low)), width: percent(at(high) - at(low)) }} />
        <span className="point" style={{ left: percent(at(delta)) }} />
      </span>
      <div className="row muted small" aria-hidden>
        <span className="grow">B is worse</span>
        <span>B is better</span>
      </div>
    </div>
  );
}

function Flipped({ flipped, sides }: Pick<Comparison, "flipped"> & { sides: Sides }): ReactNode {
  const [{ show, task, benchmark }, change] = useAddress();
  const offset = useOffset();
  const directionOf = ({ a, b }: { a: number; b: number }): "better" | "worse" => (b > a ? "better" : "worse");
  const rows = flipped.filter((each) => show === undefined || directionOf(each) === show);
  const hasBenchmarks = flipped.some((each) => each.benchmark !== flipped[0]?.benchmark);
  const open = flipped.find((each) => each.task === task && each.benchmark === benchmark) ?? rows[0];
  const aside = (
    <Segments
      label="Direction"
      none="all"
      value={show}
      options={["worse", "better"]}
      onChange={(value) => change({ show: value, offset: undefined, task: undefined, benchmark: undefined })}
    />
  );
  return (
    <>
      <Card title="Tasks that flipped" aside={aside} className="flipped">
        {rows.length === 0 ? (
          <p className="padded muted">No task {show ? `got ${show}` : "flipped"}.</p>
        ) : (
          <DataTable
            rows={rows.slice(offset, offset + PAGE_LENGTH)}
            columns={[
              { title: "Change", className: "snug", cell: (row) => <Badge state={directionOf(row)} /> },
              {
                title: "Task",
                cell: (row) => (
                  <button
                    className="plain link"
                    data-row
                    aria-current={row === open}
                    onClick={() => change({ task: row.task, benchmark: row.benchmark })}
                  >
                    {row.task}
                  </button>
                ),
              },
              hasBenchmarks && { title: "Benchmark", className: "muted", cell: (row) => row.benchmark },
              { title: "A", className: "number", cell: ({ a }) => formatPercent(a) },
              { title: "B", className: "number", cell: ({ b }) => formatPercent(b) },
            ]}
          />
        )}
      </Card>
      <Pager total={rows.length} />
      {open && <TaskPair key={`${open.benchmark}/${open.task}`} change={open} sides={sides} />}
    </>
  );
}

export function ComparisonView({ comparison, sides }: { comparison: Comparison; sides: Sides }): ReactNode {
  const { verdict, delta, interval, rates, paired, flipped, unpaired, differences } = comparison;
  const better = flipped.filter(({ a, b }) => b > a).length;
  const leftOut = Object.entries(UNPAIRED).flatMap(([reason, words]) => {
    const count = unpaired.filter((each) => each.reason === reason).length;
    return count > 0 ? [`${counted(count, "task")} ${words}`] : [];
  });
  const caveat = leftOut.length > 0 && <Notice tone="warning">Left out: {leftOut.join(", ")}.</Notice>;
  if (paired === 0)
    return (
      <>
        {caveat}
        <Notice>These runs have no graded task in common, so there is nothing to compare.</Notice>
      </>
    );
  const over = `mean over ${counted(paired, "paired task")}`;
  return (
    <>
      {caveat}
      <Figures
        tone={verdict}
        figures={[
          {
            label: "B minus A",
            value: `${points(delta)} points`,
            detail: `95% interval ${points(interval[0])} to ${points(interval[1])}`,
          },
          { label: "A", value: formatPercent(rates.a), detail: over },
          { label: "B", value: formatPercent(rates.b), detail: over },
          {
            label: "Flipped",
            value: formatCount(flipped.length),
            detail: `${formatCount(better)} better, ${formatCount(flipped.length - better)} worse`,
          },
        ]}
      />
      <div className="columns">
        <Card title="Verdict" aside={<Badge state={verdict} />}>
          <Difference {...comparison} />
        </Card>
        <Card title="What differs in the inputs">
          <ul className="padded stack tight scroll differences">
            {differences.map((sentence, index) => (
              <li key={index} className="text">
                {sentence}
              </li>
            ))}
            {differences.length === 0 && (
              <li className="muted">
                {comparison.a === comparison.b
                  ? "Both sides are from one run."
                  : "Nothing: the runs had the same inputs."}
              </li>
            )}
          </ul>
        </Card>
      </div>
      <Flipped flipped={flipped} sides={sides} />
    </>
  );
}
