import type { Answer, JournalEvent } from "@alidade/core";
import type { BodyOf, StreamEventOf } from "@alidade/web/contract";
import { useEffect, useRef, useState } from "react";

import { ApiError, call, stream } from "../api/client.js";

export interface Turn {
  question: string;
  events: JournalEvent[];
  /** The replies being written, by the span that writes each. */
  writing: Record<string, string>;
  answer?: Answer;
  error?: string;
}

export interface Conversation {
  turns: Turn[];
  isBusy: boolean;
  ask: (question: string) => Promise<void>;
  stop: () => void;
}

function advance(turn: Turn, event: StreamEventOf<"ask">): Turn {
  if (event.type === "answer") return { ...turn, writing: {}, answer: event };
  if (event.type === "error") return { ...turn, writing: {}, error: event.error.message };
  const { path = "" } = event;
  const { [path]: written = "", ...others } = turn.writing;
  if (event.type === "text") return { ...turn, writing: { ...turn.writing, [path]: written + event.text } };
  const endsReply = event.type === "model" || event.type === "retry";
  return { ...turn, events: [...turn.events, event], writing: endsReply ? others : turn.writing };
}

/** Opens a chat at the first question, and closes it, with its servers, when the page is left. */
export function useConversation(target: BodyOf<"openChat">): Conversation {
  const [turns, setTurns] = useState<Turn[]>([]);
  const [isBusy, setBusy] = useState(false);
  const chat = useRef<string>(undefined);
  const asking = useRef<AbortController>(undefined);

  useEffect(() => {
    const close = (): void => {
      asking.current?.abort();
      // The server also closes a chat that lies idle.
      if (chat.current) call("DELETE /chats/{chat}", { chat: chat.current, keepalive: true }).catch(() => undefined);
      chat.current = undefined;
    };
    addEventListener("pagehide", close);
    return () => {
      removeEventListener("pagehide", close);
      close();
    };
  }, []);

  const ask = async (question: string): Promise<void> => {
    const { signal } = (asking.current = new AbortController());
    const update = (change: (turn: Turn) => Turn): void =>
      setTurns((all) => all.map((turn, index) => (index === all.length - 1 ? change(turn) : turn)));
    setTurns((all) => [...all, { question, events: [], writing: {} }]);
    setBusy(true);
    try {
      chat.current ??= (await call("POST /chats", { body: target, signal })).id;
      await stream("POST /chats/{chat}/messages", { chat: chat.current, body: { question }, signal }, (event) =>
        update((turn) => advance(turn, event)),
      );
    } catch (error) {
      const hasEnded = error instanceof ApiError && error.status === 404 && chat.current !== undefined;
      if (hasEnded) chat.current = undefined;
      const reason = hasEnded ? "This chat has ended. Your next question opens a new one." : (error as Error).message;
      update((turn) => ({ ...turn, error: signal.aborted ? "Stopped." : reason }));
    } finally {
      setBusy(false);
    }
  };
  return { turns, isBusy, ask, stop: () => asking.current?.abort() };
}
