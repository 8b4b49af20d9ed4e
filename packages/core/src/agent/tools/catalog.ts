import { closest, isRecord, stringifyJson } from "@alidade/dsl";
import type { AgentDeclaration, Program } from "@alidade/dsl/spec";

import { nameTools } from "../../mcp/index.js";
import type { ServerTool } from "../../mcp/tools.js";
import type { ToolSchema } from "../../model/messages.js";
import { estimateTokens } from "../text-size.js";
import {
  AGENT_PARAMETERS,
  AGENT_SERVER,
  EXPECTED_INFO,
  LOCAL_SERVER,
  LOCAL_TOOLS,
  type LocalTool,
} from "./local-tools.js";
import { createToolIndex, type ToolIndex } from "./tool-index.js";

export interface CatalogTool {
  kind: "server" | "agent" | "local";
  server: string;
  tool: string;
  readOnly: boolean;
  /** We added `expected_info`, so it must not reach the server. */
  takesGoal?: boolean;
  schema: ToolSchema;
}

export interface Listing {
  server: string;
  tools: readonly ServerTool[];
}

function fromServer(
  server: string,
  { name, description, inputSchema, readOnly }: ServerTool,
  wraps: boolean,
): CatalogTool {
  const properties = isRecord(inputSchema.properties) ? inputSchema.properties : {};
  const takesGoal = wraps && !Object.hasOwn(properties, "expected_info");
  const offered = takesGoal
    ? { ...inputSchema, properties: { ...properties, expected_info: EXPECTED_INFO } }
    : inputSchema;
  return {
    kind: "server",
    server,
    tool: name,
    readOnly,
    takesGoal,
    schema: { name, description, inputSchema: offered },
  };
}

function fromAgent(name: string, program: Program): CatalogTool {
  const description = `Asks the agent "${name}". ${program.agents.get(name)?.settings.instruction ?? ""}`.trim();
  const schema = { name, description, inputSchema: AGENT_PARAMETERS };
  return { kind: "agent", server: AGENT_SERVER, tool: name, readOnly: false, schema };
}

function localTools(servers: readonly string[]): CatalogTool[] {
  return Object.entries(LOCAL_TOOLS).map(([name, { description, inputSchema }]) => {
    const reach = name === "find_tools" ? ` They come from: ${servers.join(", ")}.` : "";
    const schema = { name, description: description + reach, inputSchema };
    return { kind: "local", server: LOCAL_SERVER, tool: name, readOnly: true, schema };
  });
}

/** One tool for a prompt, as YAML with each schema in flow style. */
function describe({ server, tool, schema: { description, inputSchema } }: CatalogTool): string {
  const { type, title, $schema, additionalProperties, properties, required, ...rest } = inputSchema;
  const lines = Object.entries(isRecord(properties) ? properties : {}).map(([name, schema]) => {
    const isRequired = Array.isArray(required) && required.includes(name);
    return `\n  ${name}: ${stringifyJson(schema)}${isRequired ? " # required" : ""}`;
  });
  const more = Object.keys(rest).length > 0 ? `\nSchema: ${stringifyJson(rest)}` : "";
  return `Server: ${server}\nTool: ${tool}\nDescription: ${description}\nArguments:${lines.join("") || " {}"}${more}`;
}

/** Everything that one agent can call, under the names that the model sees. It holds no state of a trial. */
export class ToolCatalog {
  /** The servers' tools and the agents, without the runtime's own. */
  readonly tools: readonly CatalogTool[];
  readonly schemas: readonly ToolSchema[];
  /** What is offered once a result has been shortened. */
  readonly schemasWithReaders: readonly ToolSchema[];
  readonly #offered: readonly CatalogTool[];
  readonly #all: readonly CatalogTool[];
  readonly #byName: Map<string, CatalogTool>;
  #description: string | undefined;
  #tokens: number | undefined;
  #index: ToolIndex | undefined;

  constructor(tools: readonly CatalogTool[], searches: boolean) {
    const unnamed = [...tools, ...localTools([...new Set(tools.map(({ server }) => server))])];
    const names = nameTools(unnamed.map(({ server, tool }) => ({ server, name: tool })));
    this.#all = unnamed.map((entry, index) => ({
      ...entry,
      schema: { ...entry.schema, name: names[index] ?? entry.tool },
    }));
    this.#byName = new Map(this.#all.map((entry) => [entry.schema.name, entry]));
    this.tools = this.#all.slice(0, tools.length);
    this.#offered = searches && tools.length > 0 ? this.#local("find_tools", "call_tool") : this.tools;
    this.schemas = this.#offered.map(({ schema }) => schema);
    this.schemasWithReaders = [
      ...this.schemas,
      ...this.#local("read_result", "search_result").map(({ schema }) => schema),
    ];
  }

  get description(): string {
    return (this.#description ??= this.#offered.map(describe).join("\n\n"));
  }

  get schemaTokens(): number {
    return (this.#tokens ??= estimateTokens(stringifyJson(this.schemas)));
  }

  get index(): ToolIndex {
    return (this.#index ??= createToolIndex(this.tools.map(({ schema }) => schema)));
  }

  /** By its offered name, else by `server__tool` as it really is, else by a bare name that only one server has. */
  find(name: string): CatalogTool | undefined {
    const offered = this.#byName.get(name) ?? this.#all.find(({ server, tool }) => `${server}__${tool}` === name);
    if (offered) return offered;
    const [only, another] = this.#all.filter(({ tool }) => tool === name);
    return another && another.kind !== "local" ? undefined : only;
  }

  nameOf(server: string, tool: string): string {
    const entry = this.#all.find((candidate) => candidate.server === server && candidate.tool === tool);
    if (entry) return entry.schema.name;
    // Models also leave the server out, or put the whole offered name in the tool's place.
    return !server || this.#byName.has(tool) ? tool : `${server}__${tool}`;
  }

  /** What to tell a model that called a tool which is not there. */
  explainUnknown(name: string): string {
    const names = this.tools.map(({ schema }) => schema.name);
    const namesakes = this.tools.filter(({ tool }) => tool === name || name.endsWith(`__${tool}`));
    const guesses =
      namesakes.length > 0 ? namesakes.map(({ schema }) => schema.name) : [closest(name, names) ?? []].flat();
    const advice =
      guesses.length > 0 ? `Did you mean ${guesses.join(" or ")}?` : "Call only the tools that you were given.";
    return `There is no tool named ${name}. ${advice}`;
  }

  #local(...names: LocalTool[]): CatalogTool[] {
    return this.#all.filter(({ kind, tool }) => kind === "local" && names.includes(tool as LocalTool));
  }
}

interface CacheNode {
  next: WeakMap<object, CacheNode>;
  catalogs: Map<string, ToolCatalog>;
}

const createNode = (): CacheNode => ({ next: new WeakMap(), catalogs: new Map() });
const cache = createNode();

/** Built once for each agent and set of tool lists, so that every trial sends the very same schemas. */
export function catalogFor(declaration: AgentDeclaration, program: Program, listings: readonly Listing[]): ToolCatalog {
  let node = cache;
  for (const key of [program, declaration, ...listings.map(({ tools }) => tools)]) {
    const next = node.next.get(key) ?? createNode();
    node.next.set(key, next);
    node = next;
  }
  const servers = listings.map(({ server }) => server).join("\n");
  let catalog = node.catalogs.get(servers);
  if (!catalog) {
    const { agent_tools, tool_search } = declaration.settings;
    const wraps = program.wrapper?.enabled ?? false;
    const fromServers = listings.flatMap(({ server, tools }) => tools.map((tool) => fromServer(server, tool, wraps)));
    catalog = new ToolCatalog([...fromServers, ...agent_tools.map((name) => fromAgent(name, program))], tool_search);
    node.catalogs.set(servers, catalog);
  }
  return catalog;
}
