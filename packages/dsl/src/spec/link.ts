import type { Context, Definition, Reference } from "./context.js";
import type { DeclaredAgent } from "./declare.js";
import type { ReferenceKind } from "./markers.js";
import { LIMITS } from "./source/limits.js";
import { withSuggestion } from "./source/site.js";

const NOUNS: Record<ReferenceKind, string> = { llm: "llm", agent: "agent or workflow", server: "server" };

/** Each hint compares a name with all the others. */
const MOST_HINTS = 100;

/** The names that a spec can refer to. Llms, agents and workflows share one namespace; servers have their own. */
export class Namespace {
  readonly #definitions = new Map<string, Definition>();
  readonly #hints = new Map<string, ReturnType<typeof withSuggestion>>();

  constructor(private readonly context: Context) {}

  get definitions(): Definition[] {
    return [...this.#definitions.values()];
  }

  /** Reports a name that is taken, and keeps its first holder. */
  define(definition: Definition): void {
    const first = this.find(definition);
    if (!first) return this.override(definition);
    const message = `The name \`${definition.name}\` is already taken, on line ${first.site.locate().line}.`;
    definition.site.error("duplicate-name", message);
  }

  override(definition: Definition): void {
    this.#definitions.set(keyOf(definition), definition);
  }

  find(reference: Reference): Definition | undefined {
    return this.#definitions.get(keyOf(reference));
  }

  resolves(reference: Reference): boolean {
    const { kind, name } = reference;
    return this.find(reference)?.kind === kind || (kind === "server" && this.#pluginServers.includes(name));
  }

  reportUnresolved(reference: Reference, severity: "error" | "warning" = "error"): void {
    const { kind, name, site } = reference;
    const other = kind === "server" ? undefined : this.find(reference);
    if (other)
      return site.error("wrong-kind", `\`${name}\` is an ${NOUNS[other.kind]}, but an ${NOUNS[kind]} is needed here.`);
    if (kind === "server" && this.context.isCatalogIncomplete) return;
    site.report({
      severity,
      code: kind === "server" ? "unknown-server" : "unknown-reference",
      ...this.#hint(reference),
    });
  }

  get #pluginServers(): string[] {
    return this.context.catalog.servers.map(({ name }) => name);
  }

  #hint({ kind, name }: Reference): ReturnType<typeof withSuggestion> {
    let hint = this.#hints.get(`${kind} ${name}`);
    if (!hint) {
      const declared = (this.#hints.size < MOST_HINTS ? this.definitions : [])
        .filter((one) => one.kind === kind)
        .map((one) => one.name);
      const known = [...new Set(kind === "server" ? [...declared, ...this.#pluginServers] : declared)];
      hint = withSuggestion(
        `There is no ${NOUNS[kind]} named \`${name}\`.`,
        name,
        known,
        kind === "server" ? [] : known,
      );
      if (kind === "server" && !hint.suggestion)
        hint.message += " Declare it in a `kind: server` document or a `--servers` file.";
      this.#hints.set(`${kind} ${name}`, hint);
    }
    return hint;
  }
}

function keyOf({ kind, name }: Reference): string {
  return `${kind === "server" ? "server" : "document"} ${name}`;
}

/** Puts each agent after those that it names, and reports each reference that closes a cycle. */
export function orderAgents(agents: readonly DeclaredAgent[]): DeclaredAgent[] {
  const byName = new Map(agents.toReversed().map((agent) => [agent.name, agent]));
  const ordered = new Set<DeclaredAgent>();
  const trail: string[] = [];

  function visit(agent: DeclaredAgent): void {
    if (ordered.has(agent)) return;
    trail.push(agent.name);
    for (const { kind, name, site } of agent.references) {
      const member = kind === "agent" ? byName.get(name) : undefined;
      if (!member || ordered.has(member)) continue;
      if (trail.includes(name)) {
        site.error(
          "cyclic-reference",
          `This reference closes a cycle: ${[...trail.slice(trail.indexOf(name)), name].join(" -> ")}.`,
        );
      } else if (trail.length >= LIMITS.nesting) {
        site.error("too-deep", `Agents and workflows are nested deeper than the limit of ${LIMITS.nesting} levels.`);
      } else {
        visit(member);
      }
    }
    trail.pop();
    ordered.add(agent);
  }

  agents.forEach(visit);
  return [...ordered];
}

/** The `is_main` document, else the sole workflow, else the sole agent. */
export function findMain(agents: readonly DeclaredAgent[]): string | undefined {
  const [main, ...others] = agents.filter(({ isMain }) => isMain);
  for (const { site } of others)
    site.at("is_main").error("duplicate-main", `\`${main?.name}\` is already the main document.`);
  const workflows = agents.filter(({ site }) => String(site.parent?.at("kind").value).toLowerCase() === "workflow");
  return (main ?? [workflows, agents].find(({ length }) => length === 1)?.[0])?.name;
}
