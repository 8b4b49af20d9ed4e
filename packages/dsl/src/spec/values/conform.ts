import { analyzePipeline, closest } from "../../index.js";
import { isRecord } from "../../value.js";
import { type Context, findFile, type Reference } from "../context.js";
import type { VariableUse } from "../program.js";
import { embeddedSecrets, isSecretName, withoutScheme } from "../secrets.js";
import { type Site, withSuggestion } from "../source/site.js";
import { coerce } from "./coerce.js";
import { expandAt, type Expansion } from "./expand.js";
import { admits, alternativesOf, ANY, bestAlternative, type Shape, type UnknownKeys } from "./shape.js";

export interface ConformOptions {
  /** `config` by default. */
  expansion?: Expansion;
  /** The name that its credentials are listed under. Without one, only `secret()` fields count. */
  owner?: string;
  /** For objects that do not choose for themselves; `refuse` by default. */
  unknownKeys?: UnknownKeys;
  /** Another step validates the value, so its keys and scalars stay as they are. */
  isValidatedLater?: boolean;
  /** Another step checks its pipelines, with their types. */
  skipsPipelines?: boolean;
  /** Keys that belong under the value's `config`, and are easily indented too little. */
  configKeys?: readonly string[];
}

export interface Conformed {
  /** With variables expanded, scalars coerced, templates read and unknown keys left out. */
  value: unknown;
  references: Reference[];
  variables: VariableUse[];
  /** Values that cannot be judged yet, or whose mistake has been reported. */
  excused: Site[];
}

/** Walks a value beside its shape, and does all that markers and variables ask for. A schema then validates the result. */
export function conform(site: Site, shape: Shape, context: Context, options: ConformOptions = {}): Conformed {
  const walk = new Walk(shape, context, options);
  return { value: walk.visit(site, shape, options.expansion ?? "config"), ...walk.found };
}

/** Keys that people bring from other tools, which are too far from ours to be taken for misspellings. */
const FAMILIAR_KEYS = new Map([
  ["expected", ["value"]],
  ["model", ["llm", "model_name"]],
  ["max_tokens", ["max_completion_tokens"]],
  ["mcp_servers", ["servers"]],
  ["tools", ["servers"]],
]);

const MODEL_KEY = /^(temperature|top_p|seed|model_name|max_(completion_)?tokens|reasoning_effort|api_key|base_url)$/;

class Walk {
  readonly found: Omit<Conformed, "value"> = { references: [], variables: [], excused: [] };

  constructor(
    private readonly root: Shape,
    private readonly context: Context,
    private readonly options: ConformOptions,
  ) {}

  visit(site: Site, shape: Shape, inherited: Expansion): unknown {
    const { value } = site;
    if (value === undefined || shape["x-opaque"]) return value;
    const alternatives = alternativesOf(shape, this.root);
    const coerced = this.#coerce(value, alternatives, site);
    const chosen = bestAlternative(alternatives, coerced);
    const expansion = chosen?.["x-verbatim"] ? "none" : chosen?.["x-deferred"] ? "launch" : inherited;
    if (typeof coerced === "string") return this.#text(site, coerced, alternatives, expansion);
    if (!chosen) return coerced;
    if (isRecord(value)) return this.#record(site, value, chosen, expansion);
    if (!Array.isArray(value)) return coerced;
    const { prefixItems = [], items = ANY } = chosen;
    return site.items.map((item, index) => this.visit(item, prefixItems[index] ?? items, expansion));
  }

  #coerce(value: unknown, alternatives: readonly Shape[], site: Site): unknown {
    return this.options.isValidatedLater ? value : coerce(value, alternatives, site);
  }

  #record(site: Site, record: object, shape: Shape, expansion: Expansion): object {
    const { properties = {}, additionalProperties: rest } = shape;
    const { isValidatedLater } = this.options;
    const entries: [string, unknown][] = [];
    for (const key of Object.keys(record)) {
      const child = site.at(key);
      const listed = Object.hasOwn(properties, key) ? properties[key] : undefined;
      if (!listed && shape.properties && !rest) {
        if (rest === undefined || !isValidatedLater) this.#unknownKey(site, key, shape);
        if (!isValidatedLater) continue;
      }
      const childShape = listed ?? (typeof rest === "object" ? rest : ANY);
      const isBlank = child.value === null && !alternativesOf(childShape, this.root).some((one) => admits(one, null));
      const value = isBlank && listed && !isValidatedLater ? undefined : this.visit(child, childShape, expansion);
      if (value !== undefined) entries.push([key, value]);
    }
    return Object.fromEntries(entries);
  }

  #unknownKey(site: Site, key: string, shape: Shape): void {
    // Such keys hold anchors, notes and `$schema`.
    if (/^(x-|\$schema$|\$comment$)/.test(key)) return;
    const policy = shape["x-unknown-keys"] ?? this.options.unknownKeys ?? "refuse";
    const known = Object.keys(shape.properties ?? {});
    const absent = known.filter((name) => site.at(name).value === undefined);
    const meant = FAMILIAR_KEYS.get(key)?.find((name) => absent.includes(name)) ?? closest(key, absent);
    if (meant === undefined && policy === "ignore") return;
    if (this.options.configKeys?.includes(key)) {
      return site
        .at(key)
        .error("unknown-key", `The key \`${key}\` has no effect here. Put it under \`config\`.`, "key");
    }
    const isError = policy === "refuse" || (policy === "warn" && meant !== undefined && !this.options.isValidatedLater);
    const sentence = isError ? `There is no key \`${key}\` here.` : `The key \`${key}\` is unknown, and has no effect.`;
    const hint = withSuggestion(sentence, meant ?? key, absent, known);
    if (known.includes("llm") && MODEL_KEY.test(key)) hint.message += " It belongs in the llm's `config`.";
    site.at(key).report({ severity: isError ? "error" : "warning", code: "unknown-key", ...hint }, "key");
    if (isError && meant !== undefined) this.found.excused.push(site.at(meant));
  }

  #text(site: Site, written: string, alternatives: readonly Shape[], expansion: Expansion): unknown {
    const marked = bestAlternative(alternatives, written) ?? ANY;
    if (marked["x-template"]) return this.#template(site, written, marked["x-template"]);
    if (marked["x-pipeline"]) return this.#pipeline(site, written);

    if (expansion === "config" || expansion === "launch") warnOfShellVariable(site, written);
    const { text, variables } = expandAt(site, written, expansion, this.context);
    for (const variable of variables) this.found.variables.push(variable);
    const named = variables.flatMap(({ name, isSet }) =>
      isSet && isSecretName(name) ? (this.context.variables[name] ?? []) : [],
    );
    this.#noteSecrets(site, text, marked, named);
    if (expansion === "launch") return written;
    if (variables.some(({ isSet }) => !isSet)) {
      if (marked["x-reference"])
        site.error("unknown-reference", "This name cannot be looked up while its variable is unset.");
      this.found.excused.push(site);
      return text;
    }
    if (marked["x-reference"]) this.found.references.push({ kind: marked["x-reference"], name: text, site });
    return text === written ? text : this.#coerce(text, alternatives, site);
  }

  #template(site: Site, written: string, shipped: readonly string[]): string | undefined {
    const isInline = !/\.j2$/i.test(written) || written.includes("\n");
    const path = isInline ? undefined : findFile(written, this.context);
    if (isInline || path) {
      const file = path === undefined ? undefined : this.context.workspace.open(path);
      const text = file?.text.replace(/\r\n?/g, "\n") ?? written;
      this.context.templates.push({ site, text, file });
      return text;
    }
    if (shipped.some((name) => written === name || written.endsWith(`/${name}`))) return undefined;
    site.error("missing-file", `There is no template \`${written}\` in the spec's folder or the working directory.`);
    return "";
  }

  #pipeline(site: Site, written: string): string {
    if (this.options.skipsPipelines) return written;
    const { problems } = analyzePipeline(written, { functions: this.context.catalog.functions });
    for (const problem of problems) site.report(problem, problem.range);
    return written;
  }

  /** `named` are the values of secret-named variables, which are redacted under their own names. */
  #noteSecrets(site: Site, text: string, shape: Shape, named: readonly string[]): void {
    const { owner } = this.options;
    if (owner === undefined && !shape["x-secret"]) return;
    const isWhole = shape["x-secret"] === true || standsForSecret(site);
    const secrets = isWhole ? [["", withoutScheme(text)] as const] : embeddedSecrets(text);
    for (const [part, secret] of secrets) {
      if (secret === "" || secret.includes("{{") || named.some((value) => secret.includes(withoutScheme(value))))
        continue;
      const { path } = site;
      const name = [owner ?? "task", ...path.slice(path.indexOf("config") + 1), part]
        .filter((word) => word !== "")
        .join(".");
      const { secrets: known } = this.context;
      known.set((known.get(name) ?? secret) === secret ? name : `${name}.${known.size}`, secret);
    }
  }
}

/** Only a whole setting counts: in an argument or a longer text, a shell may be meant to read it. */
function warnOfShellVariable(site: Site, written: string): void {
  const [, scheme = "", name] = /^(Bearer )?\$\{([A-Z_][A-Z\d_]*)\}$/.exec(written) ?? [];
  if (name === undefined || typeof site.key !== "string") return;
  const message = `\`\${${name}}\` is passed on as it stands. For the variable's value, write "${scheme}{{${name}}}".`;
  site.warn("shell-variable", message);
}

/** A secret-named header or `env` entry, or the argument after a flag such as `--api-key`. */
function standsForSecret({ key, parent, value }: Site): boolean {
  if (/^(true|false|-.*|\d)$/i.test(String(value))) return false;
  if (typeof key === "string") return /(^env|headers)$/.test(String(parent?.key)) && isSecretName(key);
  const flag = parent?.key === "args" && key !== undefined ? parent.at(key - 1).value : undefined;
  return typeof flag === "string" && /^--(?!no-)[\w-]+$/.test(flag) && isSecretName(flag);
}
