import { isSecretName, type LlmChoice, type LlmDeclaration } from "@alidade/dsl/spec";

import { AlidadeError, invalidInput } from "../errors.js";
import { hashOf } from "../hash.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { ModelReply } from "../model/messages.js";
import type { LlmDefinition, Model, ModelIdentity } from "../model/model.js";
import { priceOf } from "../statistics/index.js";
import type { Coordination, Throttle } from "./coordination.js";
import { FIRST_WIDTH } from "./throttle.js";

const DEFAULT_RETRIES = 5;
const DEFAULT_CEILING = 1024;
/** They say how to reach a model, not what it answers, so a recording or a resume does not depend on them. */
const TRANSPORT_KEY = /^(?:timeout|max_retries|max_concurrency|headers|stream)$|(?:^|_)(?:url|endpoint)$/;

type Llm = Pick<LlmDeclaration, "name" | "type" | "config" | "price"> & Partial<Pick<LlmDeclaration, "variables">>;

/** One llm of a run. Its SDK and its price load at first use. */
export interface ModelHandle {
  name: string;
  definition: LlmDefinition;
  config: Record<string, unknown>;
  identity: ModelIdentity;
  /** The part of the config that determines its replies. */
  settings: Record<string, unknown>;
  retries: number;
  throttle: Throttle;
  health: { successes: number; failuresInARow: number };
  client(): Promise<Model>;
  price(): Promise<((reply: ModelReply) => number) | undefined>;
}

export function once<T>(create: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: create() }).value;
}

/** A run's models. Llms that name one model at one endpoint share its rate limit. */
export class Models {
  readonly #declared = new WeakMap<Llm, ModelHandle>();
  readonly #inline = new Map<string, ModelHandle>();
  readonly #throttles = new Map<string, Throttle>();
  /** Called when more calls may be in flight than before. */
  onWiden: () => void = () => {};

  constructor(
    private readonly runId: string,
    private readonly services: { coordination: Coordination; fetch: typeof fetch },
  ) {}

  /** How many trials the models in use could keep busy. */
  get width(): number {
    return Math.max(FIRST_WIDTH, ...Array.from(this.#throttles.values(), ({ width }) => width));
  }

  get(program: LoadedProgram, choice: LlmChoice): ModelHandle {
    if (typeof choice !== "string") {
      const key = `${program.directory} ${JSON.stringify(choice)}`;
      const handle = this.#inline.get(key) ?? this.#open(program, configureLlm(program, choice));
      this.#inline.set(key, handle);
      return handle;
    }
    const llm = program.llms.get(choice);
    if (!llm) throw new AlidadeError("unknown-llm", `${program.file} declares no llm named \`${choice}\`.`);
    const handle = this.#declared.get(llm) ?? this.#open(program, llm);
    this.#declared.set(llm, handle);
    return handle;
  }

  #open({ registry, env, directory }: LoadedProgram, { name, type, config, price, variables }: Llm): ModelHandle {
    const definition = registry.get("llms", type);
    const identity = definition.identify?.(config) ?? { provider: type, model: textOr(config.model_name, type) };
    const ceiling = numberOr(config.max_concurrency, DEFAULT_CEILING);
    const key = hashOf(JSON.stringify([type, identity.model, config.base_url, ceiling]));
    const throttle =
      this.#throttles.get(key) ??
      this.services.coordination.throttle({ runId: this.runId, key, ceiling, onWiden: () => this.onWiden() });
    this.#throttles.set(key, throttle);
    return {
      name: name || `${identity.provider}/${identity.model}`,
      definition,
      config,
      identity,
      settings: Object.fromEntries(
        Object.entries(config).filter(([key]) => !TRANSPORT_KEY.test(key) && !isSecretName(key.toUpperCase())),
      ),
      retries: numberOr(config.max_retries, DEFAULT_RETRIES),
      throttle,
      health: { successes: 0, failuresInARow: 0 },
      client: once(async () => {
        // A rescore learns only now that it needs a judge.
        const unset = variables?.find(({ isSet }) => !isSet);
        if (unset) {
          const message = `The llm \`${name}\` needs \`${unset.name}\`. Set it in the environment or in \`.env\`.`;
          throw new AlidadeError("unset-variable", message, { fatal: true });
        }
        return definition.create(config, { env, directory, fetch: this.services.fetch });
      }),
      price: once(() => priceOf(identity, price)),
    };
  }
}

/** Validates an llm that no spec declares, and fills in its defaults. */
export function configureLlm({ registry }: LoadedProgram, { type, config }: Exclude<LlmChoice, string>): Llm {
  const definition = registry.find("llms", type);
  if (!definition) {
    const known = registry.catalog.llms.map((llm) => llm.type).join(", ");
    throw invalidInput("unknown-type", `\`${type}\` is not an llm type. The types are ${known}.`);
  }
  const parsed = definition.config?.safeParse(config) ?? { success: true, data: config };
  if (parsed.success) return { name: "", type: definition.type, config: parsed.data as Record<string, unknown> };
  const causes = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
  throw invalidInput("invalid-config", `The \`${type}\` llm must be declared in the spec (${causes}).`);
}

function numberOr(value: unknown, otherwise: number): number {
  return typeof value === "number" ? value : otherwise;
}

function textOr(value: unknown, otherwise: string): string {
  return typeof value === "string" ? value : otherwise;
}
