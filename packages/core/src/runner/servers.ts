import type { Location } from "@alidade/dsl";
import { bodiesOf, type Graph } from "@alidade/dsl/graph";
import type { ServerUse } from "@alidade/dsl/spec";

import { entryOf } from "../collections.js";
import type { Coordination, LockHolder } from "../effects/coordination.js";
import { Seats } from "../concurrency/gate.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { ServerHandle, ServerPlan, ServerPool } from "../mcp/pool-contract.js";

/** The servers that one trial or chat may call. */
export interface ServerDemand {
  program: LoadedProgram;
  uses: readonly ServerUse[];
  hasActions: boolean;
}

export interface RunServer {
  program: LoadedProgram;
  plan: ServerPlan;
  isOptional: boolean;
  /** Every tool that some allow-list names. */
  allowListed: Set<string>;
  /** The tools that workflows' steps call, and where. */
  stepTools: Map<string, Location | undefined>;
  permissions: Set<ServerUse["permissions"][number]>;
  /** How many trials' demands name it. */
  demands: number;
  started?: Promise<ServerHandle | undefined>;
}

/** How to start the server of this name, with all its tools exposed. */
export function serverPlanOf(program: LoadedProgram, name: string): ServerPlan {
  const declaration = program.servers.get(name);
  const preset = declaration?.source.transport === "preset" ? declaration.source.preset : undefined;
  const definition = declaration && !preset ? undefined : program.registry.get("servers", preset ?? name);
  return { name, declaration, definition, directory: program.directory, env: program.env, hasActions: false };
}

/** A run's servers: which ones it uses, their handles, and the locks that keep trials apart. */
export class RunServers {
  /** By the spec's `servers`, which a program with a replaced model shares with its original. */
  readonly #bySpec = new Map<LoadedProgram["servers"], Map<string, RunServer>>();
  readonly #seats = new Map<ServerHandle, Seats>();

  constructor(
    private readonly pool: ServerPool,
    private readonly coordination: Coordination,
    private readonly run: { signal: AbortSignal; notice: (code: string, message: string) => void },
  ) {}

  get all(): RunServer[] {
    return [...this.#bySpec.values()].flatMap((servers) => [...servers.values()]);
  }

  /** State every demand before the first start: a server's isolation depends on all of them. */
  demand({ program, uses, hasActions }: ServerDemand): void {
    for (const use of uses) {
      const server = this.#find(program, use.name);
      const { plan } = server;
      plan.hasActions ||= hasActions;
      if (use.transport === "sse") plan.gateway = use.gateway_address ?? "";
      use.tools?.forEach((tool) => server.allowListed.add(tool));
      plan.exposedTools =
        use.tools && (server.demands === 0 || plan.exposedTools) ? [...server.allowListed] : undefined;
      use.permissions.forEach((rule) => server.permissions.add(rule));
      server.isOptional &&= use.optional;
      server.demands++;
    }
  }

  /** Notes the tools that a graph's steps call, so that a wrong name is found when the server starts. */
  expectToolsOf(program: LoadedProgram, { nodes }: Graph): void {
    for (const node of nodes) {
      if (node.kind === "tool") this.#find(program, node.server).stepTools.set(node.tool, node.location);
      for (const [, body] of bodiesOf(node)) this.expectToolsOf(program, body);
    }
  }

  /** Undefined for an optional server that did not start. */
  handle(program: LoadedProgram, name: string): Promise<ServerHandle | undefined> {
    const server = this.#find(program, name);
    return (server.started ??= this.pool.start(server.plan, this.run).catch((error: unknown) => {
      if (!server.isOptional || server.demands === 0) throw error;
      this.run.notice(
        "optional-server",
        `Going on without \`${name}\`, which is optional. ${(error as Error).message}`,
      );
      return undefined;
    }));
  }

  /** Takes a trial's locks, always in the same order so that no two trials wait for each other. */
  async lock(
    handles: readonly ServerHandle[],
    names: readonly string[],
    signal: AbortSignal,
    holder?: LockHolder,
  ): Promise<() => Promise<void>> {
    const exclusive = handles.filter(({ isolation }) => isolation === "exclusive").map(({ lockKey }) => lockKey);
    const limited = [...new Set(handles)].filter(({ maxTrials }) => maxTrials !== undefined);
    const releases: (() => void | Promise<void>)[] = [];
    const unlock = async (): Promise<void> => {
      for (const release of releases.reverse()) await release();
    };
    try {
      for (const key of [...new Set([...exclusive, ...names])].sort()) {
        releases.push(await this.coordination.lock(key, signal, holder));
      }
      for (const handle of limited.sort((a, b) => (a.lockKey < b.lockKey ? -1 : 1))) {
        releases.push(await this.#takeSeat(handle, signal));
      }
      return unlock;
    } catch (error) {
      await unlock();
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.all.map(async ({ started }) => (await started)?.close()));
  }

  async #takeSeat(handle: ServerHandle, signal: AbortSignal): Promise<() => void> {
    const seats = entryOf(this.#seats, handle, () => new Seats(handle.maxTrials ?? Infinity));
    await seats.enter(signal);
    return () => seats.leave();
  }

  #find(program: LoadedProgram, name: string): RunServer {
    const servers = this.#bySpec.get(program.servers) ?? new Map<string, RunServer>();
    const server = servers.get(name) ?? {
      program,
      plan: serverPlanOf(program, name),
      isOptional: true,
      allowListed: new Set(),
      stepTools: new Map(),
      permissions: new Set(),
      demands: 0,
    };
    this.#bySpec.set(program.servers, servers.set(name, server));
    return server;
  }
}
