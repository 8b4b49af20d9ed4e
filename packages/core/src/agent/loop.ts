import type { AgentInput, AgentOutput, Generation } from "../effects/scope.js";
import { answerOf, withoutThinking } from "./answers.js";
import { Conversation, type ConversationHost } from "./conversation.js";
import type { Step, Strategy, Turn } from "./strategy.js";
import type { ToolOutcome } from "./tools/toolbox.js";

const ANSWER_NOW = "This is your last step. Call no more tools: give your final answer now, in the required form.";

/** By stop reason: how many such replies in a row end the run, and what the model is told until then. */
const FAULTS = {
  refusal: { limit: 1, advice: "" },
  "empty-reply": { limit: 2, advice: "Your reply was empty. Go on with the task, or give your final answer." },
  "output-limit": { limit: 2, advice: "Your reply was cut off at the output limit. Reply again, more briefly." },
  "malformed-call": { limit: 3, advice: "Your tool call could not be read. Make it again, with valid JSON arguments." },
};
type Fault = keyof typeof FAULTS;

function faultOf({ finish, text, message: { toolCalls } }: Generation): Fault | undefined {
  if (finish === "refusal") return "refusal";
  if (toolCalls.length > 0) return toolCalls.every((call) => call.malformed) ? "malformed-call" : undefined;
  if (finish === "length") return "output-limit";
  if (finish === "malformed-call") return "malformed-call";
  return finish === "pause" || withoutThinking(text).trim() ? undefined : "empty-reply";
}

function stepOf(reply: Generation, fault: Fault | undefined, read: () => Step): Step {
  if (reply.message.toolCalls.length > 0 || reply.finish === "pause") return { calls: reply.message.toolCalls };
  return fault ? { feedback: FAULTS[fault].advice } : read();
}

/** The one agent loop: ask, run tools, append, repeat. */
export async function runLoop(strategy: Strategy, input: AgentInput, host: ConversationHost): Promise<AgentOutput> {
  const conversation = new Conversation(strategy, host);
  let outcomes: ToolOutcome[] = [];
  let faultsInARow: Fault[] = [];

  for (let index = 0; index < strategy.maxTurns; index++) {
    const remaining = strategy.maxTurns - index;
    const mustAnswer = remaining === 1 && host.settings.answer_on_last_turn;
    const turn: Turn = { index, remaining, mustAnswer, outcomes, messages: conversation.messages };

    await conversation.makeRoom();
    const notes = [await strategy.beforeTurn?.(turn), mustAnswer && !host.toolbox.isEmpty && ANSWER_NOW];
    conversation.tell(notes.filter(Boolean).join("\n\n"));
    const reply = await conversation.ask(turn);

    const fault = faultOf(reply);
    faultsInARow = fault ? [...faultsInARow, fault] : [];
    const repeats = faultsInARow.filter((earlier) => earlier === fault).length;
    if (fault && (repeats >= FAULTS[fault].limit || remaining === 1)) return { text: reply.text, stop: fault };

    const step = stepOf(reply, fault, () => strategy.read?.(reply, turn) ?? { answer: answerOf(reply.text, input) });
    if ("answer" in step) return { text: step.answer };
    if (mustAnswer) break;

    // Providers refuse a conversation that holds an empty turn.
    const isEmpty = fault && !reply.text.trim() && reply.message.toolCalls.length === 0;
    if (!isEmpty) conversation.add(("calls" in step && step.message) || reply.message);
    outcomes = "calls" in step ? await host.toolbox.run(step.calls, strategy.llm) : [];
    for (const { message } of outcomes) conversation.add(message);
    if ("feedback" in step) conversation.tell(step.feedback);
  }
  return { text: "", stop: "step-limit" };
}
