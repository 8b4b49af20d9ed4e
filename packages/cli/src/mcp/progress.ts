import type { RunEvent } from "@alidade/core";
import type { ServerContext } from "@modelcontextprotocol/server";

/** Well inside the SDKs' timeout of 60 s, which a client may reset at each notification. */
const HEARTBEAT_MS = 10_000;

/** Tells a client that asked for progress about each model and tool call. Arguments and results are never sent. */
export function reportProgress({ mcpReq }: ServerContext): {
  onEvent?: (event: RunEvent) => void;
  stop: () => Promise<unknown>;
} {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { stop: () => Promise.resolve() };
  let progress = 0;
  let sent: Promise<unknown> = Promise.resolve();
  function send(message: string): void {
    const params = { progressToken: progressToken!, progress: ++progress, message };
    // A client that has gone needs no progress.
    sent = sent.then(() => mcpReq.notify({ method: "notifications/progress", params })).catch(() => undefined);
  }
  send("Started");
  const heartbeat = setInterval(() => send("Still working"), HEARTBEAT_MS);
  return {
    onEvent(event) {
      if (event.type === "model") send(`Asked ${event.llm}`);
      else if (event.type === "tool") send(`Called ${event.tool}`);
      else if (event.type === "retry") send(`Retrying after ${event.error.code}`);
    },
    /** Settles once all is sent, since no notification may follow the result. */
    stop() {
      clearInterval(heartbeat);
      return sent;
    },
  };
}
