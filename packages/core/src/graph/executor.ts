import { setImmediate as letTimersRun } from "node:timers/promises";

import { stringifyJson, textOfValue, type Value } from "@alidade/dsl";
import {
  cyclesOf,
  type Graph,
  type GraphNode,
  type Input,
  type LoopNode,
  type MapNode,
  schedule,
  type SwitchNode,
} from "@alidade/dsl/graph";

import { clip } from "../agent/text-size.js";
import { AlidadeError } from "../errors.js";
import { runAgentNode, runLlmNode, runToolNode } from "./effect-nodes.js";
import { type Frame, halt, type Result } from "./frame.js";
import { readInput, resultNamed } from "./inputs.js";
import { Siblings } from "./siblings.js";

export async function runGraph(graph: Graph, frame: Frame): Promise<Result> {
  return outputOf(graph, await runNodes(graph, frame));
}

/** Starts each node as soon as those that it reads have ended. The frame that it returns can read them all. */
async function runNodes(graph: Graph, outer: Frame): Promise<Frame> {
  const { ordered, blocked } = schedule(graph);
  const [cycle] = cyclesOf(blocked);
  if (cycle) {
    const steps = cycle.map(({ node }) => `\`${node.id}\``).join(", ");
    throw new AlidadeError("invalid-graph", `The graph's steps wait for each other: ${steps}.`);
  }
  const frame = { ...outer, names: outer.names.with() };
  const settle = async (node: GraphNode, signal?: AbortSignal): Promise<void> => {
    frame.names.own.set(node.id, await runNode(node, frame, signal));
  };
  if (ordered.length === 1 && ordered[0]) {
    await settle(ordered[0].node);
    return frame;
  }
  const siblings = new Siblings();
  const ends = new Map<string, Promise<boolean>>();
  for (const { node, waitsFor } of ordered) {
    const earlier = [...waitsFor.keys()].flatMap((id) => ends.get(id) ?? []);
    ends.set(
      node.id,
      siblings.start(() => settle(node, siblings.signal), earlier),
    );
  }
  await siblings.finish();
  return frame;
}

async function outputOf({ nodes, output }: Graph, frame: Frame): Promise<Result> {
  if (output) return readInput(output, frame);
  const last = nodes.at(-1);
  return last ? resultNamed(last.id, frame) : { value: null };
}

/** Spans are named by id and position alone, never by timing, so a recording replays at any concurrency. */
function runNode(node: GraphNode, frame: Frame, signal: AbortSignal | undefined): Promise<Result> {
  frame.scope.signal.throwIfAborted();
  if (node.kind === "apply") return readInput(node.value, frame);
  // A member opens a span of its own name, which need not be said twice.
  if (node.kind === "agent" && node.agent === node.id && !signal) return runAgentNode(node, frame);
  return frame.scope.span({ kind: node.kind === "agent" ? "step" : node.kind, name: node.id, signal }, (scope) => {
    const inside = { ...frame, scope };
    switch (node.kind) {
      case "agent":
        return runAgentNode(node, inside);
      case "llm":
        return runLlmNode(node, inside);
      case "tool":
        return runToolNode(node, inside);
      case "map":
        return runMap(node, inside);
      case "switch":
        return runSwitch(node, inside);
      case "loop":
        return runLoop(node, inside);
    }
  });
}

function binding(frame: Frame, ...entries: [name: string | undefined, value: Value][]): Frame {
  return { ...frame, names: frame.names.with(entries.map(([name, value]) => [name, { value }])) };
}

async function runMap({ id, over, names, concurrency, body }: MapNode, frame: Frame): Promise<Result> {
  const { value: items } = await readInput(over, frame);
  if (!Array.isArray(items)) throw halt(frame.scope, "invalid-output", `The step \`${id}\` was not given a list.`);
  const values: Value[] = [];
  const siblings = new Siblings();
  const { signal } = siblings;
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) {
      await letTimersRun();
      if (signal.aborted) return;
      const earlier = names.earlier ? [...values] : null;
      const bound = binding(frame, [names.item, item], [names.index, index], [names.earlier, earlier]);
      const span = { kind: "item", name: `item[${index}]`, signal };
      values[index] = (await frame.scope.span(span, (scope) => runGraph(body, { ...bound, scope }))).value;
    }
  };
  const width = Math.min(items.length, names.earlier ? 1 : (concurrency ?? Infinity));
  for (let worker = 0; worker < width; worker++) void siblings.start(work);
  await siblings.finish();
  return { value: values };
}

async function runSwitch(node: SwitchNode, frame: Frame): Promise<Result> {
  // A model's one-word reply often ends in a line break.
  const key = textOfValue((await readInput(node.on, frame)).value).trim();
  const body = Object.hasOwn(node.cases, key) ? node.cases[key] : node.default;
  if (body) return runGraph(body, frame);
  throw halt(frame.scope, "no-match", `The step \`${node.id}\` has no case for \`${clip(key, 50)}\`.`);
}

/** Null counts as false, since that is what an optional field gives when it is left out. */
async function holds(condition: Input, frame: Frame): Promise<boolean> {
  const { value } = await readInput(condition, frame);
  if (value === null || typeof value === "boolean") return value === true;
  const preview = clip(stringifyJson(value), 50);
  throw halt(frame.scope, "invalid-output", `\`until\` needs true or false, but it was given ${preview}.`);
}

async function runLoop(node: LoopNode, frame: Frame): Promise<Result> {
  const { id, limit, names, body, until } = node;
  const values: Value[] = [];
  let last = node.initial ? await readInput(node.initial, frame) : { value: null };
  let isDone = false;
  for (let round = 1; round <= limit && !isDone; round++) {
    const earlier = names.earlier ? [...values] : null;
    const bound = binding(frame, [names.round, round], [names.previous, last.value], [names.earlier, earlier]);
    await frame.scope.span({ kind: "round", name: `round[${round}]` }, async (scope) => {
      const inside = await runNodes(body, { ...bound, scope });
      last = await outputOf(body, inside);
      isDone = until !== undefined && (await holds(until, inside));
    });
    values.push(last.value);
    // A body with no effects never waits, and a time limit or Ctrl-C must still be able to end it.
    await letTimersRun();
  }
  if (node.mustFinish && !isDone) {
    throw halt(frame.scope, "step-limit", `The loop \`${id}\` had not finished after ${limit} rounds.`);
  }
  return node.collect ? { value: values } : last;
}
