import type { Variables } from "../environment.js";
import type { HttpClient } from "./http-client.js";

export interface ClosableFetch {
  fetch: typeof fetch;
  /** Ends every connection, and with them any request still under way. */
  close: () => Promise<void>;
}

/**
 * A `fetch` that keeps connections alive, follows the proxy variables in `env`, and waits as long as its caller's
 * signal allows. It builds a web stream only for a caller that reads `response.body`.
 */
export function createFetch(env: Variables): ClosableFetch {
  let loading: Promise<HttpClient> | undefined;
  let client: HttpClient | undefined;

  async function load(): Promise<HttpClient> {
    const { HttpClient } = await import("./http-client.js");
    return (client = new HttpClient(env));
  }

  return {
    fetch: (input, init) =>
      client?.fetch(input, init) ?? (loading ??= load()).then((loaded) => loaded.fetch(input, init)),
    async close() {
      await (await loading)?.close();
    },
  };
}
