import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";

import { type Answer, type Chat, invalidInput, isAlidadeError, type SessionOptions } from "@alidade/core";

import type { AskFlags } from "../commands/ask.js";
import { ExitStatus } from "../exit-status.js";
import { printError } from "../failure.js";
import { interruptible } from "../interruption.js";
import { chooseAgent, withRuntime } from "../runtime.js";
import { describeEffort } from "../terminal/steps.js";
import { note, printJson, screenOf } from "../terminal/output.js";
import { ReplyView } from "../terminal/reply.js";
import { createReviewer, type ReviewPlace } from "../terminal/review.js";
import { oneLine } from "../terminal/text.js";

type OpenChat = (keyboard?: ReviewPlace["keyboard"]) => Promise<Chat>;

export async function ask(spec: string, typed: string | undefined, flags: AskFlags): Promise<void> {
  const question = typed ?? (process.stdin.isTTY ? undefined : (await text(process.stdin)).trim());
  if (question?.trim() === "") throw invalidInput("usage", "The question is empty.");
  if (question === undefined && flags.json) {
    throw invalidInput("usage", "--json prints one answer, so it needs a question.");
  }

  await withRuntime({}, async (runtime) => {
    const program = await runtime.load(spec, { servers: flags.servers, withoutTasks: true });
    const agent = chooseAgent(program, flags.agent).name;
    const view = new ReplyView(flags.verbose === true);
    const alone: ReviewPlace["alone"] = (prompt) => {
      view.endLine();
      return prompt();
    };
    await interruptible((signal) => {
      // A pipe gets the answer alone, without what the model said on its way there.
      const session: SessionOptions = { signal, onEvent: view.onEvent, stream: process.stdout.isTTY && !flags.json };
      const open: OpenChat = async (keyboard) =>
        runtime.chat(program, {
          ...session,
          agent,
          model: flags.model,
          review: createReviewer({ signal, alone, keyboard }),
        });
      return question === undefined ? converse(open, agent, view, signal) : askOnce(open, question, view, flags);
    });
  });
}

async function askOnce(open: OpenChat, question: string, view: ReplyView, { json }: AskFlags): Promise<void> {
  const chat = await open();
  try {
    const answer = await chat.ask(question);
    if (json) printJson(answer);
    else showAnswer(answer, view);
    if (answer.stop !== "answered") process.exitCode = ExitStatus.fellShort;
  } finally {
    view.endLine();
    await chat.close();
  }
}

async function converse(open: OpenChat, agent: string, view: ReplyView, signal: AbortSignal): Promise<void> {
  const { paint } = screenOf(process.stderr);
  const keyboard = createInterface({ input: process.stdin, output: process.stderr, prompt: paint.cyan("› "), signal });
  // In raw mode the terminal sends no signal itself.
  keyboard.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  let isOpen = true;
  keyboard.on("close", () => (isOpen = false));
  const lines = keyboard[Symbol.asyncIterator]();

  let chat: Chat | undefined;
  try {
    chat = await open(keyboard);
    note(paint.dim(`Chatting with ${oneLine(agent)}. Ctrl-D ends the chat.`));
    if (isOpen) keyboard.prompt();
    for await (const line of lines) {
      if (signal.aborted) break;
      if (line.trim() !== "") await takeTurn(chat, line, view, signal);
      if (isOpen) keyboard.prompt();
    }
    note("");
  } finally {
    keyboard.close();
    await chat?.close();
  }
}

/** A passing fault costs one question, not the conversation. */
async function takeTurn(chat: Chat, question: string, view: ReplyView, signal: AbortSignal): Promise<void> {
  try {
    showAnswer(await chat.ask(question), view);
  } catch (error) {
    view.endLine();
    if (signal.aborted || !isAlidadeError(error) || error.fatal) throw error;
    printError(error.message);
  }
  note("");
}

function showAnswer(answer: Answer, view: ReplyView): void {
  const { paint } = screenOf(process.stderr);
  view.finish(answer.answer ?? "");
  if (answer.stop !== "answered") note(paint.yellow(`The agent stopped without an answer: ${oneLine(answer.stop)}.`));
  if (process.stderr.isTTY) note(paint.dim(describeEffort(answer)));
}
