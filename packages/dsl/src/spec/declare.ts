import { isRecord } from "../value.js";
import { type AgentConfig, agentConfigShape, EMPTY_CONFIG, readAgentConfig } from "./agent-config.js";
import type { Catalog, Signature, WorkflowSignature } from "./catalog.js";
import { type Context, type Definition, findType, reportUnknownType } from "./context.js";
import { declarationSchema, llmDeclarationSchema } from "./document-schemas.js";
import type { SpecDocument } from "./parse.js";
import type { LlmDeclaration, VariableUse } from "./program.js";
import { type DeclaredServer, toServerDeclaration } from "./servers/server-declaration.js";
import { serverTypes } from "./servers/server-schemas.js";
import type { Site } from "./source/site.js";
import { reportUnsupportedType } from "./unsupported.js";
import { read } from "./values/read.js";
import { shapeOf } from "./values/shape.js";

export type DeclarationKind = "llm" | "server" | "agent" | "workflow";

/** An agent or a workflow before it is lowered. */
export interface DeclaredAgent extends AgentConfig {
  name: string;
  signature: Signature | WorkflowSignature;
  site: Site;
  isMain: boolean;
  isValid: boolean;
}

export interface Declarations {
  /** Every name in order, whether or not its document is valid. */
  definitions: Definition[];
  llms: LlmDeclaration[];
  agents: DeclaredAgent[];
  servers: DeclaredServer[];
}

/** The types that a document of one kind may name. */
export function typesOfKind(kind: DeclarationKind, catalog: Catalog): readonly Signature[] {
  if (kind === "llm") return catalog.llms;
  if (kind === "server") return serverTypes(catalog);
  const workflows = catalog.workflows.filter(({ declaredAs = "workflow" }) => declaredAs === kind);
  return kind === "agent" ? [...catalog.agents, ...workflows] : workflows;
}

export const DECLARATION_KINDS: readonly DeclarationKind[] = ["llm", "server", "agent", "workflow"];

/** Reads each named document against its type's schema. References are only collected. */
export function declare(documents: readonly SpecDocument[], context: Context): Declarations {
  const declarations: Declarations = { definitions: [], llms: [], agents: [], servers: [] };
  for (const document of documents) {
    const kind = DECLARATION_KINDS.find((known) => known === document.kind);
    if (!kind) continue;
    try {
      declareOne(kind, document.site, declarations, context);
    } catch (error) {
      document.site.at("type").error("plugin-failed", `This type's schema cannot be read: ${String(error)}`);
    }
  }
  return declarations;
}

function declareOne(kind: DeclarationKind, site: Site, declarations: Declarations, context: Context): void {
  const { errorCount } = context.workspace;
  const options = { configKeys: configKeysOf(kind, site, context.catalog) };
  const llmHead = kind === "llm" ? read(site, llmDeclarationSchema, context, options) : undefined;
  const { value: head, variables: headVariables } = llmHead ?? read(site, declarationSchema, context, options);
  const written = site.at("name").value;
  const name = head?.name ?? (typeof written === "string" ? written : "");
  if (name) declarations.definitions.push({ kind: kind === "workflow" ? "agent" : kind, name, site: site.at("name") });

  const signature = signatureOf(kind, head?.type ?? site.at("type").value, site.at("type"), context);
  const config = site.at("config");
  if (!signature || !isRecord(config.value ?? {})) return;
  const origin = (variables: VariableUse[]): Pick<LlmDeclaration, "name" | "variables" | "location"> => ({
    name,
    variables: [...headVariables, ...variables],
    location: site.at("name").locate(),
  });

  if (kind === "agent" || kind === "workflow") {
    const reading = readAgentConfig(config, name, signature, "lower" in signature, context);
    for (const reference of reading.references) context.references.push(reference);
    const isValid = context.workspace.errorCount === errorCount;
    declarations.agents.push({
      ...reading,
      ...origin(reading.variables),
      signature,
      site,
      isMain: head?.is_main ?? false,
      isValid,
    });
    return;
  }
  const { value, variables, references } = read<unknown>(config, signature.config ?? EMPTY_CONFIG, context, {
    owner: name,
  });
  for (const reference of references) context.references.push(reference);
  // With no mistake and no value, a required key waits for a variable, and a run refuses before it reads the config.
  const settled = (value ?? {}) as Record<string, unknown>;
  if (kind === "server") {
    const declaration = toServerDeclaration(signature.type, settled, {
      ...origin(variables),
      directory: context.directory,
    });
    declarations.servers.push({ declaration, config });
    return;
  }
  const { cached_input: cachedInput, ...price } = llmHead?.value?.price ?? {};
  declarations.llms.push({
    ...origin(variables),
    type: signature.type,
    config: settled,
    ...("input" in price && { price: cachedInput === undefined ? price : { ...price, cachedInput } }),
  });
}

/** The keys that its type's `config` takes and does not have. */
function configKeysOf(kind: DeclarationKind, site: Site, catalog: Catalog): string[] {
  const isPlain = Object.keys(site.value ?? {}).every((key) => key in declarationSchema.shape);
  const signature = isPlain ? undefined : findType(typesOfKind(kind, catalog), site.at("type").value);
  if (!signature) return [];
  const isAgent = kind === "agent" || kind === "workflow";
  const { properties = {} } = isAgent ? agentConfigShape(signature, "lower" in signature) : shapeOf(signature.config);
  return Object.keys(properties).filter((key) => site.at("config").at(key).value === undefined);
}

function signatureOf(kind: DeclarationKind, name: unknown, site: Site, context: Context): Signature | undefined {
  const types = typesOfKind(kind, context.catalog);
  const signature = findType(types, name);
  if (signature || typeof name !== "string" || name === "" || reportUnsupportedType(site, kind)) return signature;
  const home = DECLARATION_KINDS.find((other) => findType(typesOfKind(other, context.catalog), name));
  if (home) site.error("wrong-kind", `The type \`${name}\` belongs in a \`kind: ${home}\` document.`);
  else reportUnknownType(site, kind, types, context);
  return undefined;
}
