import type { Location } from "@alidade/dsl";
import { diagramOf, type Graph } from "@alidade/dsl/graph";
import { type ReactNode, useMemo } from "react";

import { BOX_HEADING, layOut, type Layout, type PlacedShape, type Point } from "./graph-layout.js";

/** Below this, labels cannot be read, so a wider graph scrolls. */
const SMALLEST_SCALE = 0.8;
const BEND_RADIUS = 24;

type Reveal = (location: Location) => void;

/** The place on the way to `to` where a bend at `from` ends. */
function bendEnd(from: Point, to: Point): string {
  const share = Math.min(0.5, BEND_RADIUS / Math.hypot(to.x - from.x, to.y - from.y));
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
}

function curveOf(points: Point[]): string {
  const steps = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    const place = `${point.x} ${point.y}`;
    if (!previous) return `M${place}`;
    return next ? `L${bendEnd(point, previous)}Q${place} ${bendEnd(point, next)}` : `L${place}`;
  });
  return steps.join("");
}

function ShapeView({ placed, onReveal }: { placed: PlacedShape; onReveal: Reveal }): ReactNode {
  const { shape, name, detail, x, y, width, height, inside } = placed;
  const location = shape.node?.location;
  const [labelX, textAnchor] = inside ? [12, "start" as const] : [width / 2, "middle" as const];
  return (
    <g transform={`translate(${x} ${y})`}>
      <g
        className={inside ? "box" : shape.node?.kind}
        {...(location && {
          role: "button",
          tabIndex: 0,
          onClick: () => onReveal(location),
          onKeyUp: ({ key }) => key === "Enter" && onReveal(location),
        })}
      >
        <title>{shape.title}</title>
        <rect width={width} height={height} rx={shape.node || inside ? 7 : height / 2} />
        <text x={labelX} y={18.5} textAnchor={textAnchor}>
          {name}
        </text>
        <text x={labelX} y={34} textAnchor={textAnchor} className="detail">
          {detail}
        </text>
      </g>
      {inside && (
        <g transform={`translate(${(width - inside.width) / 2} ${BOX_HEADING})`}>
          <LayoutView layout={inside} onReveal={onReveal} />
        </g>
      )}
    </g>
  );
}

function LayoutView({ layout, onReveal }: { layout: Layout; onReveal: Reveal }): ReactNode {
  return (
    <>
      {layout.shapes.map((placed) => (
        <ShapeView key={placed.shape.id} placed={placed} onReveal={onReveal} />
      ))}
      {layout.edges.map((points, index) => (
        <path key={index} className="edge" d={curveOf(points)} markerEnd="url(#arrow)" />
      ))}
    </>
  );
}

export function GraphView({
  graph,
  isStale,
  onReveal,
}: {
  graph: Graph;
  isStale: boolean;
  onReveal: Reveal;
}): ReactNode {
  const layout = useMemo(() => layOut(diagramOf(graph)), [graph]);
  const [width, height] = [layout.width + 4, layout.height + 4];
  return (
    <div className={`graph scroll ${isStale ? "stale" : ""}`}>
      <svg
        viewBox={`-2 -2 ${width} ${height}`}
        style={{ width: "100%", minWidth: width * SMALLEST_SCALE, maxWidth: width }}
      >
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        <LayoutView layout={layout} onReveal={onReveal} />
      </svg>
    </div>
  );
}
