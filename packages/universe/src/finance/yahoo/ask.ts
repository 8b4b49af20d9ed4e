import type { Network } from "../../shared/http.js";
import type { YahooRequest } from "./client.js";

/** Loads the client, and the library in it, at first use. */
export async function askYahoo<Reply>(network: Network, request: YahooRequest<Reply>): Promise<Reply> {
  return (await import("./client.js")).request(network, request);
}
