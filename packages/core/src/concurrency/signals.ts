import { setMaxListeners } from "node:events";

/** A controller that also aborts with its parents, until `release`. Unlike `AbortSignal.any`, it leaves nothing behind. */
export function childController(...parents: (AbortSignal | undefined)[]): AbortController & { release: () => void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const releases = parents.map((parent) => parent && onAbort(parent, () => controller.abort(parent.reason)));
  return Object.assign(controller, { release: () => releases.forEach((release) => release?.()) });
}

/** A signal searches all its listeners whenever one comes or goes, and a wide graph puts thousands on one. */
const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

function listenTo(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  listenersOf.set(signal, listeners);
  signal.addEventListener("abort", () => listeners.forEach((listener) => listener()), { once: true });
  return listeners;
}

/** Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) {
    listener();
    return () => undefined;
  }
  const listeners = listenersOf.get(signal) ?? listenTo(signal);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Stops waiting soon after `signal` aborts, for work that may ignore it. Work that heeds it reports its own error. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const release = onAbort(signal, () => setImmediate(reject, signal.reason));
    work.then(resolve, reject).finally(release);
  });
}
