import { resolve } from "node:path";

import {
  analyzeSpec,
  createFileHost,
  definePlugin,
  type LoadedProgram,
  loadPlugins,
  type LoadResult,
  type Plugin,
  Registry,
  type Runtime,
  type Services,
} from "@alidade/core";
import { type Diagnostic, DiagnosticError } from "@alidade/dsl";

import { reviewGlobs } from "./policy/globs.js";
import { guarded } from "./policy/guard.js";
import type { Policy } from "./policy/policy.js";
import { review } from "./policy/review.js";

/** A spec with all of its files, as they were when it was sent. */
export interface Snapshot {
  /** Without one, the files lie over those of the server's folder. */
  project?: string | undefined;
  spec: string;
  files: Record<string, string>;
  /** A non-admin sent it, or may have written some of it. Only a project's spec can be. */
  restricted: boolean;
}

export interface CompileOptions {
  withoutTasks?: boolean;
  /** The request names a judge for every benchmark. */
  hasJudge?: boolean;
}

type Compiled = Pick<LoadResult, "program" | "diagnostics">;
type OperatorServers = Pick<LoadedProgram, "servers" | "secrets" | "serverFiles">;

const placeOf = ({ file, line, column }: Diagnostic): string => `${file}:${line}:${column}`;

/** The one way from a request to a program. */
export class Compiler {
  readonly #guarded = new WeakMap<Plugin, Plugin>();
  /** Lets a project's spec name the servers of the operator's files, which it cannot read. */
  readonly #standIns: Plugin;

  private constructor(
    private readonly services: Services,
    private readonly policy: Policy,
    private readonly operator: OperatorServers,
  ) {
    const names = [...operator.servers.keys()].filter((name) => !services.registry.find("servers", name));
    this.#standIns = definePlugin({ name: "server files", servers: names.map((name) => ({ name, tools: [] })) });
  }

  static async create(runtime: Runtime, policy: Policy, servers: readonly string[] | undefined): Promise<Compiler> {
    const operator = await runtime.load({ documents: [{ kind: "plugins", spec: { use: [] } }] }, { servers });
    return new Compiler(await runtime.services(), policy, operator);
  }

  async check(snapshot: Snapshot, { withoutTasks, hasJudge = false }: CompileOptions = {}): Promise<Compiled> {
    const { services, policy } = this;
    const { project, spec, files, restricted } = snapshot;
    const { cwd, variables } = services.environment;
    const overlay = new Map(Object.entries(files).map(([path, text]) => [resolve(cwd, path), text]));
    if (project === undefined)
      return analyzeSpec(spec, { overlay, withoutTasks, servers: this.operator.serverFiles }, services);

    const globs = restricted ? reviewGlobs(spec, createFileHost(cwd, overlay, true)) : [];
    if (globs.length > 0) return { diagnostics: globs };

    const plugins = services.registry.plugins.map((plugin) => (restricted ? this.#guard(plugin) : plugin));
    const visible = restricted
      ? Object.fromEntries(Object.entries(variables).filter(([name]) => policy.allows("variables", name)))
      : variables;
    const loadPlugin = (specifier: string): Promise<Plugin> => this.#loadPlugin(specifier, restricted);
    const analysis = await analyzeSpec(
      spec,
      { overlay, overlayOnly: true, withoutTasks, loadPlugin },
      { environment: { cwd, variables: visible }, registry: new Registry([...plugins, this.#standIns]) },
    );
    const objections = restricted ? review(analysis, policy, hasJudge) : [];
    // A refused variable also looks unset, and a refused server may also be unknown.
    const refused = new Set(objections.map(placeOf));
    const diagnostics = [...objections, ...analysis.diagnostics.filter((one) => !refused.has(placeOf(one)))];
    return {
      diagnostics,
      program: objections.length > 0 ? undefined : analysis.program && this.#settle(analysis.program, snapshot),
    };
  }

  /** Throws a `DiagnosticError` when the spec has mistakes or the policy refuses it. */
  async load(snapshot: Snapshot, options?: CompileOptions): Promise<LoadedProgram> {
    const { program, diagnostics } = await this.check(snapshot, options);
    if (!program) throw new DiagnosticError(diagnostics);
    return program;
  }

  #guard(plugin: Plugin): Plugin {
    const copy = this.#guarded.get(plugin) ?? guarded(plugin, this.policy);
    this.#guarded.set(plugin, copy);
    return copy;
  }

  async #loadPlugin(specifier: string, restricted: boolean): Promise<Plugin> {
    const { policy, services } = this;
    if (restricted) policy.require("plugins", specifier);
    const folder = policy.allows("plugins", specifier) ? policy.directory : services.environment.cwd;
    const [plugin] = (await loadPlugins([specifier], folder)) as [Plugin];
    return restricted ? this.#guard(plugin) : plugin;
  }

  /** Gives a project's program what it runs with, but was not shown while it compiled. */
  #settle(program: LoadedProgram, { project, restricted }: Snapshot): LoadedProgram {
    const { cwd, variables } = this.services.environment;
    const offered = [...this.operator.servers].filter(([name]) => !restricted || this.policy.allows("servers", name));
    // Its own folders do not exist, and a name that matched a real one must not choose where a server starts.
    for (const { tasks } of program.benchmarks) for (const task of tasks) task.directory = cwd;
    for (const server of program.servers.values()) server.directory = cwd;
    return {
      ...program,
      // No command may later mistake a file on disk for it.
      file: `project:${project}/${program.file}`,
      directory: cwd,
      env: variables,
      registry: new Registry(program.registry.plugins.filter((plugin) => plugin !== this.#standIns)),
      servers: new Map([...offered, ...program.servers]),
      secrets: new Map([...program.secrets, ...this.operator.secrets]),
    };
  }
}
