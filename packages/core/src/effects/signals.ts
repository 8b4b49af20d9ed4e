import { setMaxListeners } from "node:events";

/** A controller that also aborts with its parents, until `release`. Unlike `AbortSignal.any`, it leaves nothing behind. */
export function childController(...parents: (AbortSignal | undefined)[]): AbortController & { release: () => void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const releases = parents.map((parent) => parent && onAbort(parent, () => controller.abort(parent.reason)));
  return Object.assign(controller, { release: () => releases.forEach((release) => release?.()) });
}

/** Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener("abort", listener, { once: true });
  return () => signal.removeEventListener("abort", listener);
}

/** Stops waiting soon after `signal` aborts, for work that may ignore it. Work that heeds it reports its own error. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const release = onAbort(signal, () => setImmediate(reject, signal.reason));
    work.then(resolve, reject).finally(release);
  });
}
