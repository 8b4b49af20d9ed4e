import { resolve } from "node:path";

import { Container, type ResolutionContext } from "inversify";

import { systemClock } from "./effects/clock.js";
import { localCoordination } from "./effects/coordination.js";
import { modelLayers } from "./effects/model-layers.js";
import type { Variables } from "./environment.js";
import { readEnvironment } from "./loading/index.js";
import { createServerPool } from "./mcp/index.js";
import { createFetch } from "./network/create-fetch.js";
import type { Plugin } from "./plugin/plugin.js";
import { Registry } from "./plugin/registry.js";
import type { Services } from "./services.js";
import { openStore, type Store } from "./store/index.js";

export const DEFAULT_STORE = ".alidade/alidade.db";

/** The part of the inversify container that an embedder needs, typed by service. */
export interface ServiceContainer {
  rebind<Name extends keyof Services>(
    name: Name,
  ): {
    toConstantValue(service: Services[Name]): unknown;
    toDynamicValue(create: (context: ServiceContext) => Services[Name] | Promise<Services[Name]>): unknown;
  };
  /** Wraps a service once it is made. */
  onActivation<Name extends keyof Services>(
    name: Name,
    wrap: (context: ServiceContext, service: Services[Name]) => Services[Name] | Promise<Services[Name]>,
  ): void;
}

export interface ServiceContext {
  getAsync<Name extends keyof Services>(name: Name): Promise<Services[Name]>;
}

export interface RuntimeOptions {
  plugins?: readonly Plugin[] | undefined;
  /** A SQLite file, `:memory:`, a `postgres://` URL, or an open store, which the runtime does not close. */
  store?: string | Store | undefined;
  /** The process's by default. */
  cwd?: string | undefined;
  /** In place of the process's variables. `.env` in `cwd` lies beneath them. */
  env?: Variables | undefined;
  /** Replaces bindings before any is resolved: `container.rebind("clock").toConstantValue(clock)`. */
  configure?: ((container: ServiceContainer) => void) | undefined;
}

type Need = <Name extends keyof Services>(name: Name) => Promise<Services[Name]>;
type Factories = {
  [Name in keyof Services]: (need: Need, context: ResolutionContext) => Services[Name] | Promise<Services[Name]>;
};

function factoriesFor({ cwd = process.cwd(), env = process.env, store = DEFAULT_STORE }: RuntimeOptions): Factories {
  return {
    environment: () => readEnvironment(resolve(cwd), { ...env }),
    registry: (_, context) => new Registry(context.getAll<Plugin>("plugin")),
    store: async (need) => lazyStore(store, (await need("environment")).cwd),
    network: async (need) => createFetch((await need("environment")).variables),
    async serverPool(need) {
      const [{ fetch }, { cwd }] = await Promise.all([need("network"), need("environment")]);
      return (redactor) => createServerPool({ fetch, cwd, onSecret: (name, value) => redactor.add(name, value) });
    },
    modelLayers: () => modelLayers,
    coordination: localCoordination,
    clock: () => systemClock,
  };
}

function lazyStore(store: string | Store, cwd: string): Services["store"] {
  if (typeof store !== "string") return { open: () => Promise.resolve(store), close: () => Promise.resolve() };
  const location = store === ":memory:" || store.includes("://") ? store : resolve(cwd, store);
  let opened: Promise<Store> | undefined;
  return {
    open: () => (opened ??= openStore(location)),
    close: async () => (await opened?.catch(() => undefined))?.close(),
  };
}

/** Wires a runtime's services. Nothing else touches the container, and no two runtimes share one. */
export async function resolveServices(options: RuntimeOptions): Promise<Services> {
  const container = new Container({ defaultScope: "Singleton" });
  const factories = Object.entries(factoriesFor(options));
  for (const plugin of options.plugins ?? []) container.bind("plugin").toConstantValue(plugin);
  for (const [name, create] of factories) {
    container.bind(name).toDynamicValue((context) => create((needed) => context.getAsync(needed), context));
  }
  options.configure?.(container);
  const services: Record<string, unknown> = {};
  for (const [name] of factories) services[name] = await container.getAsync(name);
  return services as unknown as Services;
}
