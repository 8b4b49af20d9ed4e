import { isRecord, type Value } from "@alidade/dsl";
import { type AgentNode, type Asking, inputReads, type LlmNode, QUESTION, type ToolNode } from "@alidade/dsl/graph";

import { checkShape, promptOf, repairPrompt, withoutThinking } from "../agent/index.js";
import type { AgentInput } from "../effects/scope.js";
import { AlidadeError } from "../errors.js";
import { type Message, textOf } from "../model/messages.js";
import { type Frame, Halt, halt, type Result } from "./frame.js";
import { readInput, textOfResult } from "./inputs.js";
import { declarationOf, serverUseOf } from "./members.js";

/** What of the task a node is given. Earlier turns of a chat go wherever the question goes. */
async function taskFor({ prompt, final, schema }: Asking, frame: Frame): Promise<AgentInput> {
  const { question, history, ...format } = frame.task;
  const readsQuestion = !prompt || (history && inputReads(prompt).some(({ name }) => name === QUESTION));
  return {
    question: prompt ? textOfResult(await readInput(prompt, frame)) : question,
    ...(readsQuestion && history && { history }),
    ...(final && format),
    ...(schema && { outputSchema: schema }),
  };
}

function misshapen(id: string, problems: readonly string[], { scope }: Frame): Halt {
  return halt(scope, "invalid-output", `The reply for \`${id}\` does not have its shape: ${problems.join("; ")}`);
}

export async function runAgentNode(node: AgentNode, frame: Frame): Promise<Result> {
  const { kind, settings } = declarationOf(node.agent, frame.scope);
  const { text, value, stop = "answered" } = await frame.ask(node.agent, await taskFor(node, frame), frame.scope);
  if (stop !== "answered") throw new Halt({ text, stop });
  if (node.schema) {
    // An agent has had its repair turn by now, but nothing has checked a workflow's answer.
    const checked = checkShape(text, node.schema);
    if (Array.isArray(checked)) throw misshapen(node.id, checked, frame);
    return checked;
  }
  // Edges were checked against the member's own shape, so a value that only the task's schema gave stays text.
  const isTyped = kind === "workflow" || settings.output !== undefined;
  return { text, value: isTyped && value !== undefined ? value : text };
}

export async function runLlmNode(node: LlmNode, frame: Frame): Promise<Result> {
  const { llm, repairs = 1 } = node;
  const task = await taskFor(node, frame);
  const schema = task.outputSchema;
  const system = node.system && textOfResult(await readInput(node.system, frame));
  let messages: Message[] = [
    ...(system ? [{ role: "system" as const, text: system }] : []),
    ...(task.history ?? []),
    { role: "user", text: promptOf(task) },
  ];
  for (let turn = 0; ; turn++) {
    const reply = await frame.scope.generate(llm, { messages, responseSchema: schema, stream: node.final && !schema });
    const text = withoutThinking(reply.text);
    if (reply.finish === "refusal") throw new Halt({ text, stop: "refusal" });
    if (!schema) {
      if (reply.finish === "length") throw new Halt({ text, stop: "output-limit" });
      if (text.trim() === "") throw new Halt({ text, stop: "empty-reply" });
      return { value: text };
    }
    const checked = checkShape(text, schema);
    if (!Array.isArray(checked)) return node.schema ? checked : { value: checked.text };
    if (turn >= repairs) throw misshapen(node.id, checked, frame);
    // Providers refuse a conversation that holds an empty turn.
    const said = reply.text.trim() === "" ? [] : [reply.message];
    messages = [...messages, ...said, { role: "user", text: repairPrompt(checked, schema) }];
  }
}

/** Its value is the result's text, which holds any structured data as JSON. */
export async function runToolNode(node: ToolNode, frame: Frame): Promise<Result> {
  const { scope } = frame;
  const name = `${node.server}.${node.tool}`;
  const args: Value = node.arguments ? (await readInput(node.arguments, frame)).value : {};
  if (!isRecord(args)) throw halt(scope, "invalid-output", `The arguments for \`${name}\` are not a record.`);
  const result = await scope.callTool(serverUseOf(node.server, scope), node.tool, args);
  const text = textOf(result.content);
  if (result.refused === "unknown-tool")
    throw new AlidadeError("unknown-tool", `The step \`${node.id}\` cannot call \`${name}\`: ${text}`);
  if (result.isError && !node.allowError) throw halt(scope, "tool-error", `\`${name}\` failed: ${text}`);
  return { value: text };
}
