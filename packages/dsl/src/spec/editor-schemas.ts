import { coreOps } from "../index.js";
import type { JsonSchema } from "../value.js";
import { agentConfigShape, EMPTY_CONFIG, memoryConfigShape } from "./agent-config.js";
import type { ActionSignature, Catalog, Signature } from "./catalog.js";
import { namesOfType } from "./context.js";
import { DECLARATION_KINDS, type DeclarationKind, typesOfKind } from "./declare.js";
import {
  benchmarkSchema,
  declarationSchema,
  KIND_DESCRIPTIONS,
  KINDS,
  llmDeclarationSchema,
  pluginsSchema,
  wrapperDocumentSchema,
} from "./document-schemas.js";
import { checkSchema, cleanupSchema, prepareSchema, serverUsesSchema, taskFileSchema } from "./tasks/task-schemas.js";
import { forEditors } from "./values/editor-shape.js";
import { type Shape, shapeOf } from "./values/shape.js";

const DRAFT = "https://json-schema.org/draft/2020-12/schema";

/** The JSON Schema of one document of a spec, with every type that the catalog has. */
export function specSchema(catalog: Catalog): JsonSchema {
  const definitions = new Definitions();
  const path: Shape = { type: "string" };
  const tasks = { anyOf: [path, { type: "array", items: { anyOf: [path, defineTask(catalog, definitions)] } }] };
  const specs: Record<string, Shape> = {
    ...Object.fromEntries(DECLARATION_KINDS.map((kind) => [kind, declarationShape(kind, catalog, definitions)])),
    benchmark: withProperties(forEditors(shapeOf(benchmarkSchema)), { tasks }),
    wrapper: forEditors(shapeOf(wrapperDocumentSchema)),
    plugins: forEditors(shapeOf(pluginsSchema)),
  };
  return {
    $schema: DRAFT,
    title: "Alidade spec",
    type: "object",
    required: ["kind", "spec"],
    properties: {
      kind: {
        description: "What this document declares.",
        enum: [...KINDS],
        enumDescriptions: KINDS.map((kind) => KIND_DESCRIPTIONS[kind]),
      },
      spec: { description: "The declaration. Its keys depend on `kind`.", type: "object" },
    },
    allOf: KINDS.map((kind) => when("kind", [kind], { spec: specs[kind] ?? {} })),
    $defs: definitions.shapes,
  };
}

/** The JSON Schema of a task file: one task, or a list of them. */
export function taskSchema(catalog: Catalog): JsonSchema {
  const definitions = new Definitions();
  const task = defineTask(catalog, definitions);
  const choice = { if: { type: "array" }, then: { type: "array", items: task }, else: task };
  return { $schema: DRAFT, title: "Alidade task", ...choice, $defs: definitions.shapes };
}

/** The shape of a type's `config` in a document of that kind. */
export function configShape(kind: DeclarationKind, signature: Signature): Shape {
  if (kind === "llm" || kind === "server") return shapeOf(signature.config ?? EMPTY_CONFIG);
  return agentConfigShape(signature, "lower" in signature);
}

/** Gives each plugin's shape a place of its own, since its references count from its own root. */
class Definitions {
  readonly shapes: Record<string, Shape> = {};

  add(name: string, shape: Shape, more: Record<string, Shape> = {}): Shape {
    let key = name.replace(/[^\w.-]/g, "_");
    while (Object.hasOwn(this.shapes, key)) key += "_";
    const $ref = `#/$defs/${key}`;
    this.shapes[key] = withProperties(forEditors(shape, $ref), more);
    return { $ref };
  }
}

function declarationShape(kind: DeclarationKind, catalog: Catalog, definitions: Definitions): Shape {
  const types = typesOfKind(kind, catalog);
  const memory = kind === "agent" ? memoryShape(catalog, definitions) : undefined;
  const head = forEditors(shapeOf(kind === "llm" ? llmDeclarationSchema : declarationSchema));
  return {
    ...withProperties(head, { type: choices(types, namesOfType), config: { type: ["object", "null"] } }),
    allOf: types.map((type) => {
      const more: Record<string, Shape> = memory && !("lower" in type) ? { memory } : {};
      const shape = configShape(kind, type);
      const config = definitions.add(`${kind}.${type.type}`, shape, more);
      return when("type", namesOfType(type), { config }, shape.required?.length ? ["config"] : []);
    }),
  };
}

function memoryShape({ memories }: Catalog, definitions: Definitions): Shape {
  const allOf = memories.map((memory) => ({
    ...when("type", namesOfType(memory), {}),
    then: definitions.add(`memory.${memory.type}`, memoryConfigShape(memory)),
  }));
  const shape = { type: "object", required: ["type"], properties: { type: choices(memories, namesOfType) } };
  definitions.shapes.memory = allOf.length > 0 ? { ...shape, allOf } : shape;
  return { $ref: "#/$defs/memory" };
}

function defineTask(catalog: Catalog, definitions: Definitions): Shape {
  const ops = [...coreOps, ...catalog.ops];
  const listOf = (item: Shape, rules: Shape[]): Shape => ({
    type: "array",
    items: rules.length > 0 ? { ...item, allOf: rules } : item,
  });
  const argumentRules = (
    actions: readonly Pick<ActionSignature, "name" | "args">[],
    key: string,
    argsKey: string,
  ): Shape[] =>
    actions.flatMap(({ name, args }) =>
      args ? [when(key, [name], { [argsKey]: definitions.add(`${argsKey}.${name}`, shapeOf(args)) })] : [],
    );
  const named = ({ name }: { name: string }): string[] => [name];
  const check = withProperties(forEditors(shapeOf(checkSchema)), {
    func: { type: "string", "x-pipeline": true },
    op: choices([{ name: "" }, ...ops], named),
  });
  const cleanup = withProperties(forEditors(shapeOf(cleanupSchema)), {
    server: { type: "string", "x-reference": "server" },
    cleanup_func: { type: "string", examples: [...new Set(catalog.cleanups.flatMap(named))] },
  });
  const prepare = withProperties(forEditors(shapeOf(prepareSchema)), {
    prepare_func: choices(catalog.prepares, named),
  });
  const task = { ...shapeOf(taskFileSchema), required: ["question", "evaluators"] };
  return definitions.add("task", task, {
    mcp_servers: forEditors(shapeOf(serverUsesSchema)),
    evaluators: { ...listOf(check, argumentRules(ops as ActionSignature[], "op", "op_args")), minItems: 1 },
    prepares: listOf(prepare, argumentRules(catalog.prepares, "prepare_func", "prepare_args")),
    // A cleanup's arguments may be expressions of any type, so they get no rule.
    cleanups: listOf(cleanup, []),
  });
}

function when(
  key: string,
  values: readonly string[],
  properties: Record<string, Shape>,
  required: string[] = [],
): Shape {
  return {
    if: { type: "object", required: [key], properties: { [key]: { enum: values } } },
    then: { type: "object", properties, ...(required.length > 0 && { required }) },
  };
}

function choices<Item extends object>(items: readonly Item[], namesOf: (item: Item) => string[]): Shape {
  if (items.length === 0) return { not: {} };
  const describe = (item: Item): string => (item as { description?: string }).description ?? "";
  return {
    enum: items.flatMap(namesOf),
    enumDescriptions: items.flatMap((item) => namesOf(item).map(() => describe(item))),
  };
}

/** Replaces properties, and keeps their descriptions. */
function withProperties(shape: Shape, more: Record<string, Shape>): Shape {
  if (!shape.properties) return shape;
  const properties = { ...shape.properties };
  for (const [key, replacement] of Object.entries(more)) {
    const description = properties[key]?.description;
    properties[key] = description ? { description, ...replacement } : replacement;
  }
  return { ...shape, properties };
}
