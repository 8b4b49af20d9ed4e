import type { Clock } from "./effects/clock.js";
import type { Coordination } from "./effects/coordination.js";
import type { ModelLayer } from "./effects/model-layers.js";
import type { Environment } from "./environment.js";
import type { Redactor } from "./journal/redactor.js";
import type { ServerPool } from "./mcp/pool-contract.js";
import type { Registry } from "./plugin/registry.js";
import type { Store } from "./store/store.js";

/** What a runtime is made of. Each key names one binding of its container. */
export interface Services {
  environment: Environment;
  registry: Registry;
  /** Opens the store at first use, and gives the same one afterwards. */
  store: { open(): Promise<Store>; close(): Promise<void> };
  network: { fetch: typeof fetch; close(): Promise<void> };
  /** Makes one run's pool. Credentials that it obtains go to the run's redactor. */
  serverPool: (redactor: Pick<Redactor, "add">) => ServerPool;
  modelLayers: readonly ModelLayer[];
  coordination: Coordination;
  clock: Clock;
}
