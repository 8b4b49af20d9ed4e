import { compile, isRecord, parseJson, textOfValue } from "@alidade/dsl";

import { renderTemplate } from "../agent/index.js";
import { AlidadeError, messageOf } from "../errors.js";
import type { ModelRequest, ToolCall } from "../model/messages.js";
import type { Position } from "./script-position.js";
import type { ScriptedTurn } from "./script.js";

export function replyTextOf(turn: ScriptedTurn, position: Position): Promise<string> {
  return computing(position, () => {
    if (turn.template !== undefined) return render(turn.template, position);
    if (turn.pipeline === undefined) return turn.text ?? "";
    const values = compile(turn.pipeline).run(position.results.at(-1) ?? position.question);
    const value = values.length === 1 ? (values[0] ?? null) : values;
    return textOfValue(value);
  });
}

export function callsOf(turn: ScriptedTurn, position: Position, request: ModelRequest): Promise<ToolCall[]> {
  const calls = [...(turn.call === undefined ? [] : [{ ...turn, call: turn.call }]), ...(turn.calls ?? [])];
  return computing(position, () =>
    Promise.all(
      calls.map(async ({ call, arguments: fixed, arguments_template: template }, index) => ({
        id: `call_${request.messages.length}_${position.turn}_${index}`,
        name: fullName(call, request),
        arguments: { ...fixed, ...(template === undefined ? {} : await renderArguments(template, position)) },
      })),
    ),
  );
}

/** A name that no tool has goes out unchanged, so that a script can show what an agent does with one. */
function fullName(name: string, { tools = [] }: ModelRequest): string {
  const [only, ...others] = tools.filter((tool) => tool.name === name || tool.name.endsWith(`__${name}`));
  return only && others.length === 0 ? only.name : name;
}

async function renderArguments(template: string, position: Position): Promise<Record<string, unknown>> {
  const rendered: unknown = JSON.parse(await render(template, position));
  if (isRecord(rendered)) return rendered;
  throw new Error("`arguments_template` must give a JSON object.");
}

function render(template: string, { question, results }: Position): Promise<string> {
  const values = results.map(jsonOrText);
  return renderTemplate(template, { question, results, result: results.at(-1), values, value: values.at(-1) });
}

function jsonOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

async function computing<Result>(position: Position, compute: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await compute();
  } catch (cause) {
    const latest = position.results.at(-1);
    const evidence = latest === undefined ? "" : ` The latest result was ${JSON.stringify(latest.slice(0, 200))}.`;
    throw new AlidadeError(
      "script-failed",
      `Turn ${position.turn + 1} of scripted rule ${position.rule + 1} could not be computed: ${messageOf(cause)}${evidence}`,
      { cause },
    );
  }
}
