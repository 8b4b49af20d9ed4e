import { findCleanup, type LoadedProgram, namesOf, type Registry, type SpecAnalysis } from "@alidade/core";
import { type Diagnostic, isRecord, type Location, readOperands } from "@alidade/dsl";
import type { Benchmark, Needs, ServerUse, Site, Task, VariableUse } from "@alidade/dsl/spec";

import { modelOf, type Policy } from "./policy.js";

const MOST_OBJECTIONS = 100;

/** Everything in a compiled spec that the policy refuses, each at its place. */
export function review(analysis: SpecAnalysis, policy: Policy, hasJudge: boolean): Diagnostic[] {
  const reviewer = new Reviewer(policy, analysis.registry, hasJudge);
  for (const { kind, site } of analysis.spec?.documents ?? []) {
    if (kind === "server") reviewer.serverDocument(site);
    if (kind === "llm") reviewer.llmDocument(site);
  }
  for (const { kind, name, site } of analysis.references) {
    if (kind === "server") reviewer.object(policy.objection("servers", name), site.locate());
  }
  if (analysis.program) reviewer.program(analysis.program);
  return reviewer.objections;
}

class Reviewer {
  readonly objections: Diagnostic[] = [];

  constructor(
    private readonly policy: Policy,
    private readonly registry: Registry,
    /** The request names one for every benchmark. */
    private readonly hasJudge: boolean,
  ) {}

  object(message: string | undefined, location: Location): void {
    if (message === undefined || this.objections.length >= MOST_OBJECTIONS) return;
    this.objections.push({ severity: "error", code: "not-allowed", message, ...location });
  }

  /** Even one that only configures a preset could give it an address through `env`. */
  serverDocument(site: Site): void {
    this.object(
      "A spec cannot declare servers here. Name one that the operator allows in an agent's `servers`.",
      site.at("name").locate(),
    );
  }

  llmDocument(site: Site): void {
    const config = site.at("config");
    for (const key of isRecord(config.value) ? Object.keys(config.value) : [])
      this.object(this.policy.objection("llm_keys", key), config.at(key).locate("key"));
    if (site.at("price").value !== undefined) {
      this.object(
        "A spec cannot set a `price` here, since the operator's cost limit rests on it.",
        site.at("price").locate("key"),
      );
    }
  }

  program({ llms, agents, benchmarks }: LoadedProgram): void {
    for (const { type, config, variables, location } of llms.values()) {
      this.object(this.policy.objection("models", modelOf(type, config)), location);
      this.#variables(variables);
    }
    for (const { settings, references, variables, location } of agents.values()) {
      this.#servers(references.servers, location);
      this.#transports(settings.servers, location);
      this.#variables(variables);
      if (settings.memory && settings.memory.type !== "ram")
        this.object("Only the `ram` memory is allowed here.", location);
    }
    for (const benchmark of benchmarks) for (const task of benchmark.tasks) this.#task(task, benchmark);
  }

  #task({ servers = [], checks, prepares, cleanups, variables, location }: Task, benchmark: Benchmark): void {
    this.#transports(servers, location);
    this.#variables(variables);
    for (const check of checks) {
      // The pipeline language's own comparisons are not in the registry, and reach nothing.
      const op = this.registry.find("ops", check.op ?? "");
      if (!op) continue;
      this.object(this.policy.objection("ops", op.name), location);
      if (!this.policy.allows("ops", op.name)) continue;
      const { args, problems } = readOperands(op, check);
      // An argument that waits for a variable stops the run anyway.
      if (problems.length > 0) continue;
      const { judge, ...needs } = op.needs?.(args, { cleanups }) ?? {};
      const usesOwnJudge = !check.llms?.length && benchmark.judge === undefined && !this.hasJudge;
      this.#needs(usesOwnJudge ? { ...needs, judge } : needs, location);
    }
    const actions = [
      ...prepares.map(({ name }) => this.registry.get("prepares", name)),
      // Any other cleanup is a tool of its server, which is a reference like the rest.
      ...cleanups.flatMap((cleanup) => findCleanup(this.registry, cleanup) ?? []),
    ];
    for (const action of actions) {
      const [name = action.name] = namesOf(action);
      this.object(this.policy.objection("actions", name), location);
      if (this.policy.allows("actions", name)) this.#needs(action.needs ?? {}, location);
    }
  }

  #needs({ servers = [], judge }: Needs, location: Location): void {
    this.#servers(servers, location);
    if (typeof judge !== "object") return;
    const type = this.registry.find("llms", judge.type)?.type ?? judge.type;
    this.object(this.policy.objection("models", modelOf(type, judge.config)), location);
  }

  #servers(names: readonly string[], location: Location): void {
    for (const name of names) {
      const message = this.policy.objection("servers", name);
      if (!this.objections.some((earlier) => earlier.message === message)) this.object(message, location);
    }
  }

  #transports(uses: readonly ServerUse[], location: Location): void {
    if (uses.some(({ transport, gateway_address: address }) => transport !== "stdio" || address !== undefined)) {
      this.object(
        "A spec cannot reach a server through a gateway here. Remove `transport` and `gateway_address`.",
        location,
      );
    }
  }

  #variables(uses: readonly VariableUse[]): void {
    for (const { name, location } of uses) this.object(this.policy.objection("variables", name), location);
  }
}
