import { type Diagnostic, type Location, startOf } from "@alidade/dsl";
import { expandVariables, type LlmChoice, type Needs, type ServerUse, type VariableUse } from "@alidade/dsl/spec";
import which from "which";

import { compileRule } from "../../effects/permissions.js";
import type { ModelHandle } from "../../effects/models.js";
import { messageOf } from "../../errors.js";
import { learnSecrets } from "../../journal/secrets.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";
import type { Assignment } from "../planning/plan.js";
import type { RunServer } from "../servers.js";
import type { Session } from "../session.js";
import type { Subject } from "../planning/subject.js";

/** Which sides of the work are real. A replayed side needs no key and no program. */
export interface Live {
  agentModels: boolean;
  agentTools: boolean;
  judges: boolean;
  lookUps: boolean;
}

export const ALL_LIVE: Live = { agentModels: true, agentTools: true, judges: true, lookUps: true };

/** Gathers what a run or chat needs, to refuse it before anything is spent and to learn its secrets. */
export class Requirements {
  /** The models that will be called for real. */
  readonly liveModels = new Set<ModelHandle>();
  readonly #problems = new Map<string, Diagnostic>();
  readonly #used = new Set<string>();
  readonly #programs = new Set<LoadedProgram>();
  readonly #seen = new Set<unknown>();

  constructor(
    private readonly session: Session,
    private readonly live: Live,
  ) {}

  addSubject(subject: Subject, uses: readonly ServerUse[], hasActions = false): void {
    const { program, original, members, llms } = subject;
    this.#programs.add(original);
    this.session.servers.demand({ program, uses, hasActions });
    for (const use of uses) this.#checkPermissions(use, members[0]?.location);
    if (!this.#isNew(subject)) return;
    for (const member of members) {
      this.#variables(member.variables, this.live.agentModels);
      this.session.servers.expectToolsOf(program, member.graph);
    }
    for (const llm of llms) this.#model(program, llm, members[0]?.location, this.live.agentModels);
  }

  addAssignment({ subject, task, needs, uses, lookUpUses }: Assignment): void {
    const hasActions = needs.actions.length > 0;
    const { original } = subject;
    this.addSubject(subject, uses, hasActions);
    this.session.servers.demand({ program: original, uses: lookUpUses, hasActions });
    if (!this.#isNew(task)) return;
    this.#variables(task.variables, true);
    for (const judge of needs.judges) this.#model(original, judge, task.location, this.live.judges);
    for (const own of needs.checks)
      this.#needs(own, `The op \`${own.by}\``, original, task.location, this.live.lookUps);
    for (const own of needs.actions) {
      this.#needs(own, `The action \`${own.by}\``, original, task.location, this.live.agentTools);
    }
  }

  /** Call it last. It teaches the redactor, and returns whatever is missing. */
  finish(): Diagnostic[] {
    for (const server of this.session.servers.all) this.#server(server);
    const { redactor } = this.session.effects;
    for (const program of this.#programs) {
      learnSecrets(redactor, program.env, (name) => this.#used.has(name));
      for (const [name, value] of program.secrets) redactor.add(name, value);
    }
    return [...this.#problems.values()];
  }

  #model(program: LoadedProgram, choice: LlmChoice, usedAt: Location | undefined, isLive: boolean): void {
    const model = this.session.effects.models.get(program, choice);
    if (!this.#isNew(model) && (!isLive || this.liveModels.has(model))) return;
    if (isLive) this.liveModels.add(model);
    const declaration = typeof choice === "string" ? program.llms.get(choice) : undefined;
    this.#variables(declaration?.variables ?? [], isLive);
    const needs = model.definition.needs?.(model.config, program.env) ?? {};
    this.#needs(needs, `The llm \`${model.name}\``, program, declaration?.location ?? usedAt, isLive);
  }

  #server({ program, plan, isOptional }: RunServer): void {
    const { declaration, definition, name } = plan;
    const launch = JSON.stringify([declaration?.source, definition && "launch" in definition && definition.launch]);
    expandVariables(launch, (variable) => void this.#used.add(variable));
    const isNeeded = this.live.agentTools && !isOptional && plan.gateway === undefined;
    // A prepare action may yet set a variable; then the launch itself tells if it did not.
    this.#variables(declaration?.variables ?? [], isNeeded && !plan.hasActions);
    const own = declaration?.source.transport === "preset" ? declaration.source.env : undefined;
    const location =
      declaration?.location ?? program.benchmarks[0]?.location ?? program.agents.values().next().value?.location;
    this.#needs(
      definition?.needs ?? {},
      `The server \`${name}\``,
      { env: { ...program.env, ...own } },
      location,
      isNeeded,
    );
  }

  #variables(uses: readonly VariableUse[], isNeeded: boolean): void {
    for (const { name, isSet, location } of uses) {
      this.#used.add(name);
      if (isNeeded && !isSet) this.#report(name, "unset-variable", `\`${name}\` is not set. ${HOW_TO_SET}`, location);
    }
  }

  #needs(
    needs: Needs,
    who: string,
    { env }: Pick<LoadedProgram, "env">,
    location: Location | undefined,
    isNeeded: boolean,
  ): void {
    for (const { name, hint = "" } of needs.variables ?? []) {
      const names = [name].flat();
      names.forEach((one) => this.#used.add(one));
      if (!isNeeded || names.some((one) => env[one])) continue;
      const message = `${who} needs \`${names.join("` or `")}\`. ${HOW_TO_SET} ${hint}`;
      this.#report(names.join(), "unset-variable", message, location);
    }
    for (const { command: usual, variable = "", hint = "" } of needs.programs ?? []) {
      const command = env[variable] || usual;
      if (!isNeeded || !this.#isNew(command) || which.sync(command, { path: env.PATH, nothrow: true })) continue;
      const problem = env[variable] ? `which \`${variable}\` names, but that is no program` : "which is not on PATH";
      this.#report(command, "missing-program", `${who} needs \`${command}\`, ${problem}. ${hint}`, location);
    }
  }

  #checkPermissions({ name, permissions }: ServerUse, location: Location | undefined): void {
    for (const rule of permissions) {
      try {
        compileRule(rule);
      } catch (error) {
        const message = `A permission for \`${rule.tool}\` on \`${name}\` has a malformed pattern: ${messageOf(error)}`;
        this.#report(message, "invalid-pattern", message, location);
      }
    }
  }

  /** Once for each cause, however many tasks meet it. */
  #report(cause: string, code: string, message: string, location: Location = NOWHERE): void {
    if (!this.#problems.has(cause))
      this.#problems.set(cause, { severity: "error", code, message: message.trim(), ...location });
  }

  #isNew(thing: unknown): boolean {
    return !this.#seen.has(thing) && this.#seen.add(thing).has(thing);
  }
}

const HOW_TO_SET = "Set it in the environment or in `.env`.";
const NOWHERE: Location = startOf("");
