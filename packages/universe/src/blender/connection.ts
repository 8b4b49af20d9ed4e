import { mkdtemp, readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import {
  AlidadeError,
  GuardedProcess,
  messageOf,
  textResult,
  type ToolContext,
  type ToolResult,
  z,
} from "@alidade/core";

import { REPORT, scriptLaunch, scriptPath } from "./program.js";

const addressShape = z.object({ port: z.int(), token: z.string() });
const replyShape = z.object({ text: z.string(), isError: z.boolean() });

type Address = z.output<typeof addressShape>;

export interface AddOnRequest {
  command: string;
  arguments: object;
}

/** Has the add-on carry out one of its commands. */
export type Ask = (request: AddOnRequest, context: ToolContext) => Promise<ToolResult>;

async function exchange({ port, token }: Address, request: AddOnRequest, signal: AbortSignal): Promise<ToolResult> {
  const socket = connect({ host: "127.0.0.1", port, signal });
  socket.write(`${token}${JSON.stringify(request)}\n`);
  const reply = await text(socket);
  if (!reply) throw new Error("it closed the connection");
  const result = replyShape.parse(JSON.parse(reply));
  return textResult(result.text, result.isError);
}

/** A Blender with no window, for one session. */
class OwnBlender {
  readonly #process: GuardedProcess;
  readonly #ended: Promise<void>;
  readonly #address: Promise<Address>;

  constructor({ env }: ToolContext, folder: string) {
    const launch = scriptLaunch("alidade_addon.py", env, folder);
    // Blender is ended by a signal, so it does not remove its temporary files.
    this.#process = new GuardedProcess({ ...launch, env: { ...launch.env, TMPDIR: folder, TEMP: folder } });
    this.#ended = new Promise((resolve) => (this.#process.onEnd = resolve));
    this.#address = new Promise((resolve, reject) => {
      let output: string | undefined = "";
      this.#process.child.stdout?.on("data", (chunk: Buffer) => {
        const report = output === undefined ? undefined : REPORT.exec((output += chunk.toString()))?.[1];
        if (report === undefined) return;
        output = undefined;
        resolve(JSON.parse(report) as Address);
      });
      void this.#ended.then(() => reject(new Error("it did not start")));
    });
  }

  get hasEnded(): boolean {
    return this.#process.ending !== undefined;
  }

  async ask(request: AddOnRequest, signal: AbortSignal): Promise<ToolResult> {
    // Code that is running cannot be stopped in any other way.
    const giveUp = (): void => this.#process.end("a call was given up");
    signal.addEventListener("abort", giveUp);
    try {
      return await exchange(await this.#address, request, signal);
    } catch (cause) {
      await this.stop();
      await this.#ended;
      const message = `Blender stopped, and the next call gets a new scene: ${this.#process.ending}.${this.#process.lastWords()}`;
      throw new AlidadeError("server-failed", message, { cause });
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  stop(): Promise<void> {
    return this.#process.stop();
  }
}

async function start(context: ToolContext): Promise<OwnBlender> {
  const folder = await mkdtemp(join(tmpdir(), "alidade-blender-"));
  const blender = new OwnBlender(context, folder);
  context.session.onClose(() => blender.stop().then(() => rm(folder, { recursive: true, force: true })));
  return blender;
}

export const askOwnBlender: Ask = async (request, context) => {
  const { state } = context.session;
  const last = state.get("blender") as Promise<OwnBlender> | undefined;
  const current = Promise.resolve(last).then((blender) => (blender && !blender.hasEnded ? blender : start(context)));
  state.set("blender", current);
  return await (await current).ask(request, context.signal);
};

/** The add-on in an open Blender leaves its address in a file that only this user can read. */
export async function askWindow(
  request: AddOnRequest,
  { env, signal }: Pick<ToolContext, "env" | "signal">,
): Promise<ToolResult> {
  try {
    const file = join(env.USERPROFILE || env.HOME || homedir(), ".alidade", "blender-window.json");
    return await exchange(addressShape.parse(JSON.parse(await readFile(file, "utf8"))), request, signal);
  } catch (cause) {
    const advice = `Install ${scriptPath("alidade_addon.py")} as an add-on, and press "Allow an agent" in the sidebar's Alidade tab.`;
    throw new AlidadeError("server-failed", `No Blender window answers (${messageOf(cause)}). ${advice}`, { cause });
  }
}
