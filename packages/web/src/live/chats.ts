import { randomUUID } from "node:crypto";
import { EventEmitter, on, once } from "node:events";

import { type Chat, type ChatOptions, type LoadedProgram, type Runtime, toErrorRecord } from "@alidade/core";

import type { ReplyOf, StreamEventOf, User } from "../contract/index.js";
import type { Limits } from "../limits.js";
import { conflict, notFound, Refusal } from "../refusals.js";

const STOPPING_MS = 2000;

type ChatEvent = StreamEventOf<"ask">;

export interface OpenChat {
  id: string;
  owner: User;
  project: string | undefined;
  runtime: Runtime;
  opening: Promise<Chat>;
  /** The locks of its exclusive servers. */
  held: Set<string>;
  controller: AbortController;
  events: EventEmitter;
  isBusy: boolean;
  usedAt: number;
  idleTimer: NodeJS.Timeout;
}

/** Conversations, which live in this process alone. */
export class Chats {
  readonly #chats = new Map<string, OpenChat>();

  constructor(
    private readonly runtimeWith: (held: Set<string>) => Runtime,
    private readonly limits: Limits,
    private readonly onError: (error: unknown) => void,
  ) {}

  async open(
    owner: User,
    project: string | undefined,
    program: LoadedProgram,
    options: ChatOptions,
  ): Promise<ReplyOf<"openChat">> {
    this.#makeRoom(owner);
    const events = new EventEmitter();
    const controller = new AbortController();
    const held = new Set<string>();
    const runtime = this.runtimeWith(held);
    const chat: OpenChat = {
      id: randomUUID(),
      owner,
      project,
      runtime,
      held,
      opening: runtime.chat(program, {
        ...options,
        signal: controller.signal,
        stream: true,
        onEvent: (event) => events.emit("event", event),
      }),
      controller,
      events,
      isBusy: true,
      usedAt: Date.now(),
      idleTimer: setTimeout(() => chat.isBusy || void this.close(chat), this.limits.chatIdleMs).unref(),
    };
    this.#chats.set(chat.id, chat);
    // Only while it opens, which may mean waiting for a server.
    const giveUp = (): void => controller.abort();
    options.signal?.addEventListener("abort", giveUp);
    try {
      const { agent } = await chat.opening;
      this.#rest(chat);
      return { id: chat.id, agent, openedAt: chat.usedAt };
    } catch (error) {
      await this.close(chat);
      throw options.signal?.aborted ? new Refusal(400, "cancelled", "The request was cancelled.") : error;
    } finally {
      options.signal?.removeEventListener("abort", giveUp);
    }
  }

  /** A chat ends with its owner's role, since it may hold a spec that the new one could not have sent. */
  find({ name, role, createdAt }: User, id: string): OpenChat {
    const chat = this.#chats.get(id);
    const isTheirs = chat?.owner.name === name && chat.owner.role === role && chat.owner.createdAt === createdAt;
    return isTheirs
      ? chat
      : notFound("such chat. It may have been idle for too long, or given way to a run; open another");
  }

  async ask(chat: OpenChat, question: string, signal: AbortSignal): Promise<AsyncIterable<ChatEvent>> {
    // A question can overtake the stopping of the one before it.
    if (chat.isBusy)
      await once(chat.events, "end", { signal: AbortSignal.timeout(STOPPING_MS) }).catch(() => undefined);
    if (chat.isBusy) conflict("chat-busy", "The agent has not answered the last question yet.");
    chat.isBusy = true;
    const events = on(chat.events, "event", { close: ["end"] }) as AsyncIterable<[ChatEvent]>;
    void chat.opening
      .then((opened) => opened.ask(question, { signal }))
      .then(
        (answer): ChatEvent => ({ type: "answer", ...answer }),
        (error: unknown): ChatEvent => ({ type: "error", error: toErrorRecord(error, "cancelled") }),
      )
      .then((last) => {
        this.#rest(chat);
        chat.events.emit("event", last);
        chat.events.emit("end");
      });
    return (async function* () {
      for await (const [event] of events) yield event;
    })();
  }

  /** Never throws. */
  async close(chat: OpenChat): Promise<void> {
    this.#chats.delete(chat.id);
    clearTimeout(chat.idleTimer);
    chat.controller.abort();
    await chat.runtime.close().catch(this.onError);
  }

  async closeAll(): Promise<void> {
    await Promise.all(Array.from(this.#chats.values(), (chat) => this.close(chat)));
  }

  /** Something waits for this lock, which a chat that nobody uses must not keep from it. */
  giveWay(key: string): void {
    for (const chat of this.#chats.values()) {
      if (chat.held.has(key) && !chat.isBusy && Date.now() - chat.usedAt >= this.limits.chatGivesWayMs)
        void this.close(chat);
    }
  }

  #rest(chat: OpenChat): void {
    chat.isBusy = false;
    chat.usedAt = Date.now();
    chat.idleTimer.refresh();
  }

  /** A browser tab that was closed leaves its chat open, which must not lock its owner out. */
  #makeRoom({ name }: User): void {
    const theirs = [...this.#chats.values()].filter(({ owner }) => owner.name === name);
    if (theirs.length < this.limits.chats) return;
    const [idlest] = theirs.filter(({ isBusy }) => !isBusy).sort((a, b) => a.usedAt - b.usedAt);
    if (!idlest) throw new Refusal(429, "too-many-chats", `All ${theirs.length} of your chats are busy.`);
    void this.close(idlest);
  }
}
