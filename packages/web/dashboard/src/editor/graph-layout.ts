import { clip } from "@alidade/core/reports";
import { describeNode, type Diagram, type Shape } from "@alidade/dsl/graph";
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

const CHARACTER_WIDTH = 6.8;
const LONGEST_LABEL = 36;
const PADDING = 14;
export const BOX_HEADING = 44;

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  shapes: PlacedShape[];
  edges: Point[][];
}

/** `x` and `y` are its top left corner. */
export interface PlacedShape extends Point {
  shape: Shape;
  name: string;
  detail: string;
  width: number;
  height: number;
  inside: Layout | undefined;
}

function idsOf({ id, children = [] }: Shape): string[] {
  return [id, ...children.flatMap(idsOf)];
}

function measure(shape: Shape, edges: Diagram["edges"]): Omit<PlacedShape, keyof Point> {
  const name = clip(shape.node?.id ?? shape.title, LONGEST_LABEL);
  const detail = clip(shape.node ? describeNode(shape.node) : "", LONGEST_LABEL);
  const inside = shape.children && layOut({ shapes: shape.children, edges });
  const width = Math.max(Math.max(name.length, detail.length) * CHARACTER_WIDTH, inside?.width ?? 0, 60) + 2 * PADDING;
  const height = inside ? BOX_HEADING + inside.height + PADDING : detail ? 44 : 28;
  return { shape, name, detail, inside, width, height };
}

/** Each box is laid out by itself, so an arrow to something inside it ends at the box. */
export function layOut({ shapes, edges }: Diagram): Layout {
  if (shapes.length === 0) return { width: 0, height: 0, shapes: [], edges: [] };
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ nodesep: 20, ranksep: 32 });
  const measured = shapes.map((shape) => measure(shape, edges));
  for (const { shape, width, height } of measured) graph.setNode(shape.id, { width, height });
  const owners = new Map(shapes.flatMap((shape) => idsOf(shape).map((id) => [id, shape.id])));
  for (const edge of edges) {
    const [from, to] = [owners.get(edge.from), owners.get(edge.to)];
    if (from && to && from !== to) graph.setEdge(from, to, {});
  }
  layout(graph);
  const lines = graph.edges().map((edge) => graph.edge(edge).points ?? []);
  // dagre's own width leaves out the arrows, and it puts the first of several branches on the right.
  const { width: widthOfShapes = 0, height = 0 } = graph.graph();
  const xs = [0, widthOfShapes, ...lines.flat().map(({ x }) => x)];
  const right = Math.max(...xs);
  return {
    width: right - Math.min(...xs),
    height,
    shapes: measured.map((each) => {
      const { x = 0, y = 0 } = graph.node(each.shape.id);
      return { ...each, x: right - x - each.width / 2, y: y - each.height / 2 };
    }),
    edges: lines.map((points) => points.map(({ x, y }) => ({ x: right - x, y }))),
  };
}
