import { dirname, resolve } from "node:path";

import { AlidadeError, createFileHost, z } from "@alidade/core";
import { DiagnosticError, type ValuePath } from "@alidade/dsl";
import { isSecretName, parseYaml, Site, Workspace } from "@alidade/dsl/spec";

const names = z.array(z.string().min(1)).default([]);

const policySchema = z.strictObject({
  models: names,
  llm_keys: names,
  servers: names,
  plugins: names,
  variables: names,
  ops: names,
  actions: names,
  max_cost: z.number().positive().optional(),
  max_trials: z.int().positive().default(10_000),
});

export type PolicySettings = z.input<typeof policySchema>;
type PolicyList = "models" | "llm_keys" | "servers" | "plugins" | "variables" | "ops" | "actions";

/** These reach nothing but a model that is itself allowed. */
const ALWAYS: Partial<Record<PolicyList, readonly string[]>> = {
  models: ["scripted/*"],
  ops: ["judge"],
  llm_keys: `model_name temperature top_p seed frequency_penalty presence_penalty max_completion_tokens reasoning
    reasoning_effort thinking thinking_budget_tokens context_window vision cache api parallel_tool_calls timeout
    max_retries max_concurrency rules`.split(/\s+/),
};

const NOUNS: Record<PolicyList, string> = {
  models: "model",
  llm_keys: "llm key",
  servers: "server",
  plugins: "plugin",
  variables: "variable",
  ops: "op",
  actions: "action",
};

/** Some providers put a model's name in the request's path, where it must not climb or add a query. */
const PLAIN_MODEL_NAME = /^(?!.*\.\.)[\w.:@+/ -]+$/;

/** No wildcard gives away code, a shell or a key. */
function isNamedOutright(list: PolicyList, name: string): boolean {
  return list === "plugins" || name === "command" || (list === "variables" && isSecretName(name));
}

function toPattern(wildcard: string): RegExp {
  return new RegExp(`^${wildcard.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replaceAll("*", ".*")}$`);
}

export function notAllowed(message: string): AlidadeError {
  return new AlidadeError("not-allowed", message, { invalidInput: true, fatal: true });
}

/** What a spec from a non-admin may use. Whatever it does not list is refused. */
export class Policy {
  readonly #settings: z.output<typeof policySchema>;

  /** Its plugins resolve from `directory`. */
  constructor(
    settings: PolicySettings,
    readonly directory: string,
  ) {
    this.#settings = policySchema.parse(settings);
  }

  /** Throws a `DiagnosticError` when the file has mistakes. */
  static read(path: string, cwd: string): Policy {
    const workspace = new Workspace(createFileHost(cwd));
    const file = workspace.open(resolve(cwd, path), "yaml");
    const [document, second] = file ? parseYaml(file).documents : [];
    if (second) Site.of(second).error("invalid-policy", "A policy is one YAML document.");
    const { data, error } = policySchema.safeParse(document?.value ?? {});
    for (const issue of error?.issues ?? []) {
      const site = document && Site.of(document).below(issue.path as ValuePath);
      if (issue.code !== "unrecognized_keys") site?.error("invalid-policy", `${issue.message}.`);
      else {
        const known = Object.keys(policySchema.shape).join(", ");
        for (const key of issue.keys)
          site?.at(key).error("unknown-key", `A policy has no key \`${key}\`. It has ${known}.`, "key");
      }
    }
    if (!data || workspace.errorCount > 0) throw new DiagnosticError(workspace.diagnostics, workspace.sources);
    return new Policy(data, dirname(resolve(cwd, path)));
  }

  get maxCost(): number | undefined {
    return this.#settings.max_cost;
  }

  get maxTrials(): number {
    return this.#settings.max_trials;
  }

  allows(list: PolicyList, name: string): boolean {
    if (isNamedOutright(list, name)) return this.#settings[list].includes(name);
    if (list === "models" && !PLAIN_MODEL_NAME.test(name)) return false;
    return [...(ALWAYS[list] ?? []), ...this.#settings[list]].some((wildcard) => toPattern(wildcard).test(name));
  }

  /** Why the name may not be used; undefined when it may. */
  objection(list: PolicyList, name: string): string | undefined {
    if (this.allows(list, name)) return undefined;
    return `The ${NOUNS[list]} \`${name}\` is not allowed on this server. Its operator can list it under \`${list}\` in the policy.`;
  }

  require(list: PolicyList, name: string): void {
    const objection = this.objection(list, name);
    if (objection) throw notAllowed(objection);
  }
}

/** As the policy lists it. `type` is the llm type's own name, not an alias. */
export function modelOf(type: string, config: unknown): string {
  const { model_name: name } = (config ?? {}) as { model_name?: unknown };
  return `${type}/${typeof name === "string" ? name : type}`;
}
