import type { Location } from "@alidade/dsl";
import { diagramOf, type Graph } from "@alidade/dsl/graph";
import { type ReactNode, useMemo } from "react";

import { BOX_HEADING, layOut, type Layout, type PlacedShape, type Point } from "./graph-layout.js";

/** Below this, labels cannot be read, so a wider graph scrolls. */
const SMALLEST_SCALE = 0.7;

type Reveal = (location: Location) => void;

/** Bends at each inner point instead of passing through it. */
function curveOf(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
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
        <text x={labelX} y={18.5} textAnchor={textAnchor}>{name}</text>
        <text x={labelX} y={34} textAnchor={textAnchor} className="detail">{detail}</text>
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

export function GraphView({ graph, isStale, onReveal }: { graph: Graph; isStale: boolean; onReveal: Reveal }): ReactNode {
  const layout = useMemo(() => layOut(diagramOf(graph)), [graph]);
  const [width, height] = [layout.width + 4, layout.height + 4];
  return (
    <div className={`graph scroll ${isStale ? "stale" : ""}`}>
      <svg viewBox={`-2 -2 ${width} ${height}`} style={{ width: "100%", minWidth: width * SMALLEST_SCALE, maxWidth: width }}>
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        <LayoutView layout={layout} onReveal={onReveal} />
      </svg>
    </div>
  );
}
