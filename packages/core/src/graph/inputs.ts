import { analyzePipeline, compile, isRecord, isStepError, parseJson, textOfValue, type Value } from "@alidade/dsl";
import { type Input, loneExpression, plainRead, type Read, splitPipeline, templateReads } from "@alidade/dsl/graph";
import type { Program } from "@alidade/dsl/spec";

import { renderTemplate } from "../agent/index.js";
import type { Scope } from "../effects/scope.js";
import { AlidadeError, isAlidadeError, messageOf } from "../errors.js";
import { type Frame, halt, type Result } from "./frame.js";
import { describeMember } from "./members.js";

export function textOfResult({ value, text }: Result): string {
  return text ?? textOfValue(value);
}

export function resultNamed(name: string, { names }: Frame): Result {
  const result = names.get(name);
  if (result) return result;
  throw new AlidadeError("invalid-graph", `The graph reads \`${name}\`, but no step has that name.`);
}

/** The value on an edge. One that does not suit the edge's pipeline or template halts the graph. */
export async function readInput(input: Input, frame: Frame): Promise<Result> {
  const plain = plainRead(input);
  return plain ? resultAt(plain, frame) : { value: await compute(input, frame) };
}

/** A field that is absent gives null, as `get` does. */
function resultAt({ name, fields }: Read, frame: Frame): Result {
  return fields.reduce(
    ({ value }, field) => ({ value: isRecord(value) && Object.hasOwn(value, field.name) ? value[field.name]! : null }),
    resultNamed(name, frame),
  );
}

async function compute(input: Input, frame: Frame): Promise<Value> {
  const valueOf = async (part: Input): Promise<Value> => (await readInput(part, frame)).value;
  switch (input.kind) {
    case "constant":
      return input.value;
    case "pipeline":
      return runPipeline(input.source, frame);
    case "template":
      return render(input.source, frame);
    case "list":
      return inOrder(input.items, valueOf);
    case "members":
      return inOrder(input.names, (name) => describeMember(name, frame.scope));
    case "record":
      return Object.fromEntries(
        await inOrder(Object.entries(input.fields), async ([key, field]) => [key, await valueOf(field)] as const),
      );
  }
}

/** One by one, so that a failure leaves nothing running and effects keep their order. */
async function inOrder<Item, Output>(items: Item[], work: (item: Item) => Promise<Output>): Promise<Output[]> {
  const outputs: Output[] = [];
  for (const item of items) outputs.push(await work(item));
  return outputs;
}

const compiledSteps = new WeakMap<Program, Map<string, (value: Value) => Value>>();

/** Steps that can give several values, as after `foreach`, give a list however many there are. */
function compileSteps(steps: string, { program, registry }: Scope): (value: Value) => Value {
  const cache = compiledSteps.get(program) ?? new Map<string, (value: Value) => Value>();
  compiledSteps.set(program, cache);
  const known = cache.get(steps);
  if (known) return known;
  const { functions } = registry.catalog;
  const pipeline = compile(steps, { functions });
  const { many } = analyzePipeline(steps, { functions });
  const run = (value: Value): Value => (many ? pipeline.run(value) : (pipeline.run(value)[0] ?? null));
  cache.set(steps, run);
  return run;
}

function runPipeline(source: string, frame: Frame): Value {
  const { head, steps = "" } = splitPipeline(source);
  const { value } = resultAt(head, frame);
  const run = compileSteps(steps, frame.scope);
  try {
    return run(value);
  } catch (error) {
    if (!isStepError(error) || error.status === "errored") throw error;
    throw halt(frame.scope, "invalid-output", `\`${source}\` failed: ${messageOf(error)}`);
  }
}

/** Such a template is wrong whatever it is given. Any other failure comes of the values, as a pipeline's does. */
const AUTHORS_MISTAKE = /syntax error|unknown (filter|test|function|method)/;

async function render(source: string, frame: Frame): Promise<Value> {
  const names = new Set(templateReads(source).map(({ name }) => name));
  const variables = Object.fromEntries([...names].map((name) => [name, renderable(resultNamed(name, frame).value)]));
  const expression = loneExpression(source);
  try {
    if (expression === undefined) return await renderTemplate(source, variables);
    return parseJson(await renderTemplate(`{{ (${expression}) | tojson }}`, variables));
  } catch (error) {
    if (!isAlidadeError(error) || AUTHORS_MISTAKE.test(error.message)) throw error;
    throw halt(frame.scope, "invalid-output", error.message);
  }
}

/** The template engine's integers have 64 bits, so a longer one goes in as its digits. */
function renderable(value: Value): Value {
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? value : String(value);
  if (Array.isArray(value)) return value.map(renderable);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, renderable(field)]));
}
