import * as z from "zod";

import { isRecord } from "../value.js";
import { type AgentSettings, agentSettingsSchema } from "./agent-settings.js";
import type { Signature } from "./catalog.js";
import { type Context, findType, noteAllowedTools, reportUnknownType } from "./context.js";
import { OPAQUE, withoutEffect } from "./document-schemas.js";
import type { Site } from "./source/site.js";
import { readAnswerSchema } from "./values/answer-schema.js";
import { booleanOfWord } from "./values/coerce.js";
import { conform, type Conformed } from "./values/conform.js";
import { alternativesOf, mergeShapes, type Shape, shapeOf } from "./values/shape.js";
import { validate } from "./values/read.js";

export const EMPTY_CONFIG = z.object({});

const agentKeys = agentSettingsSchema.extend({
  memory: z.looseObject({}).meta(OPAQUE).optional(),
  wrapper: withoutEffect,
});
const workflowKeys = agentSettingsSchema.pick({ instruction: true });
const memoryKeys = z.object({ type: z.string() });

/** A type's own keys, and those that the runtime reads for every agent or workflow. */
export function agentConfigShape(signature: Signature, isWorkflow: boolean): Shape {
  return mergeShapes(shapeOf(isWorkflow ? workflowKeys : agentKeys), shapeOf(signature.config ?? EMPTY_CONFIG));
}

export interface AgentConfig extends Pick<Conformed, "references" | "variables"> {
  config: Record<string, unknown> | undefined;
  settings: AgentSettings;
}

export function readAgentConfig(
  site: Site,
  name: string,
  signature: Signature,
  isWorkflow: boolean,
  context: Context,
): AgentConfig {
  const conformed = conform(site, agentConfigShape(signature, isWorkflow), context, {
    owner: name,
    skipsPipelines: isWorkflow,
  });
  const { shared, own } = splitKeys(conformed.value, isWorkflow ? workflowKeys : agentKeys, signature.config);
  if (isRecord(own.template_vars)) own.template_vars = withBooleans(own.template_vars, site.at("template_vars"));
  const { memory: memoryConfig, ...plain } = shared;
  const settings = validate(site, plain, agentSettingsSchema, conformed.excused) ?? agentSettingsSchema.parse({});
  noteAllowedTools(site.at("servers"), settings.servers, context);
  readAnswerSchema(site.at("output"), settings.output);
  const memory = memoryConfig === undefined ? undefined : readMemory(site.at("memory"), name, context);
  return {
    config: validate<unknown>(site, own, signature.config ?? EMPTY_CONFIG, conformed.excused) as AgentConfig["config"],
    settings: memory ? { ...settings, memory: memory.settings } : settings,
    references: [...conformed.references, ...(memory?.references ?? [])],
    variables: [...conformed.variables, ...(memory?.variables ?? [])],
  };
}

type Keys = Record<string, unknown>;

/** A key that both schemas list goes to both. */
function splitKeys(
  value: unknown,
  sharedSchema: z.ZodObject,
  ownSchema: z.ZodType | undefined,
): { shared: Keys; own: Keys } {
  const entries = Object.entries(isRecord(value) ? value : {});
  const ownShape = shapeOf(ownSchema);
  const ownKeys = new Set(alternativesOf(ownShape, ownShape).flatMap(({ properties = {} }) => Object.keys(properties)));
  const isShared = (key: string): boolean => Object.hasOwn(sharedSchema.shape, key);
  return {
    shared: Object.fromEntries(entries.filter(([key]) => isShared(key))),
    own: Object.fromEntries(entries.filter(([key]) => ownKeys.has(key) || !isShared(key))),
  };
}

/** No schema says what a template variable is, and YAML 1.1's `no` must stay false in an `{% if %}`. */
function withBooleans(variables: Keys, site: Site): Keys {
  const entries = Object.entries(variables);
  return Object.fromEntries(entries.map(([key, value]) => [key, booleanOfWord(site.at(key).plainText ?? "") ?? value]));
}

export function memoryConfigShape(signature: Signature): Shape {
  return mergeShapes(shapeOf(memoryKeys), shapeOf(signature.config ?? EMPTY_CONFIG));
}

function readMemory(
  site: Site,
  owner: string,
  context: Context,
): (Conformed & { settings: { type: string } }) | undefined {
  const named = validate(site, site.value, memoryKeys, []);
  if (!named) return undefined;
  const signature = findType(context.catalog.memories, named.type);
  if (!signature) return void reportUnknownType(site.at("type"), "memory", context.catalog.memories, context);
  const conformed = conform(site, memoryConfigShape(signature), context, { owner });
  const { own } = splitKeys(conformed.value, memoryKeys, signature.config);
  const config = validate<unknown>(site, own, signature.config ?? EMPTY_CONFIG, conformed.excused);
  return { ...conformed, settings: { ...(config as Keys), type: signature.type } };
}
