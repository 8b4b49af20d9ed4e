import type { RunEvent } from "@alidade/core";

import { note, print, screenOf } from "./output.js";
import { stepHeading, stepLine, stepOf } from "./steps.js";
import { printable } from "./text.js";

/** Shows an agent at work on a question: streamed text on stdout, and its steps on stderr. */
export class ReplyView {
  readonly #verbose: boolean;
  readonly #paint = screenOf(process.stderr).paint;
  /** Members of a workflow may speak at once, so one path has the floor until its reply ends. */
  #speaker: string | undefined;
  /** The latest reply that was streamed. */
  #streamed = "";
  #isMidLine = false;

  constructor(verbose: boolean) {
    this.#verbose = verbose;
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.type === "text") return this.#stream(event.path, event.text);
    if ((event.type === "model" || event.type === "retry") && event.path === this.#speaker) this.endLine();
    const step = stepOf(event);
    if (!step) return;
    const isShown = this.#verbose || (process.stderr.isTTY && step.kind !== "assistant");
    if (!isShown) return;
    if (this.#isMidLine) print("");
    this.#isMidLine = false;
    const isBrief = step.kind === "tool" && !this.#verbose && !step.isError;
    note(isBrief ? stepHeading(step, this.#paint) : stepLine(step, this.#paint));
  };

  /** Prints the answer, unless it is what has just been streamed. */
  finish(answer: string): void {
    this.endLine();
    if (answer.trim() !== this.#streamed.trim()) print(printable(answer));
    this.#streamed = "";
  }

  endLine(): void {
    if (this.#isMidLine) print("");
    this.#isMidLine = false;
    this.#speaker = undefined;
  }

  #stream(path: string, text: string): void {
    if (this.#speaker === undefined) this.#streamed = "";
    this.#speaker ??= path;
    if (path !== this.#speaker || text === "") return;
    this.#streamed += text;
    this.#isMidLine = !text.endsWith("\n");
    process.stdout.write(printable(text));
  }
}
