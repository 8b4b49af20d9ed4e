import type { Diagnostic, Location } from "../diagnostic.js";
import type { Graph } from "../graph/index.js";
import type { Check } from "../pipeline/signatures.js";
import type { JsonSchema, Value, ValueRecord } from "../value.js";
import type { AgentSettings, WrapperSettings } from "./agent-settings.js";
import type { ServerUse } from "./server-use.js";

/** A declared llm's name, or a type and config given on the spot. */
export type LlmChoice = string | { type: string; config: Record<string, unknown> };

/** One `{{VAR}}` in a file. */
export interface VariableUse {
  name: string;
  isSet: boolean;
  location: Location;
}

interface Declaration {
  name: string;
  /** The type's own name, never an alias. */
  type: string;
  /** Validated, with defaults filled in, variables expanded and template files read. */
  config: Record<string, unknown>;
  variables: VariableUse[];
  location: Location;
}

export interface LlmDeclaration extends Declaration {
  /** Dollars per million tokens, from the document's `price`. */
  price?: { input: number; output: number; cachedInput?: number };
}

export interface AgentDeclaration extends Declaration {
  /** `workflow` for every type that lowers to a graph, whichever `kind` declared it. */
  kind: "agent" | "workflow";
  /** As written: no variable expands in it. */
  description?: string;
  /** The keys that every agent takes. `config` holds one only if the type's own schema lists it too. */
  settings: AgentSettings;
  /** The names that its config and settings refer to directly. */
  references: { llms: string[]; agents: string[]; servers: string[] };
  graph: Graph;
}

export type Isolation = "trial" | "shared" | "exclusive";

/** Strings keep their `{{VAR}}` and `{{trial.dir}}`: prepare actions may set variables, so they expand at launch. */
export type Launch =
  | { transport: "stdio"; command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { transport: "http" | "sse"; url: string; headers?: Record<string, string>; oauth?: OAuthSettings };

export interface OAuthSettings {
  /** `client_credentials` needs no person; `browser` signs in once and stores the tokens. */
  grant: "client_credentials" | "browser";
  client_id?: string;
  client_secret?: string;
  scope?: string;
  /** PEM text that signs a client assertion, in place of a secret. */
  private_key?: string;
  algorithm?: string;
  issuer?: string;
  client_metadata_url?: string;
  redirect_port?: number;
}

export interface ServerDeclaration {
  name: string;
  /** How to reach it, or the name of the plugin server that it configures. */
  source: Launch | { transport: "preset"; preset: string; env?: Record<string, string> };
  isolation?: Isolation;
  /** Seconds for one call. */
  timeout?: number;
  /** The most calls in flight, across all trials. */
  maxConcurrency?: number;
  /** Accepts a form that the server asks for, with its default values. */
  elicitation?: "defaults";
  /** The absolute folder that it starts in. */
  directory: string;
  variables: VariableUse[];
  location: Location;
}

export interface Task {
  /** Its path as the spec wrote or matched it, with `#line` for one of several in a file. */
  id: string;
  /** The absolute folder of its file. */
  directory: string;
  category: string;
  question: string;
  outputFormat?: ValueRecord | string;
  outputSchema?: JsonSchema;
  /** Set when the task replaces its agent's servers. */
  servers?: ServerUse[];
  /** With variables expanded. `llms` are the names that `op_args` refers to. */
  checks: (Check & { llms?: string[] })[];
  prepares: { name: string; args: ValueRecord }[];
  cleanups: Cleanup[];
  variables: VariableUse[];
  location: Location;
}

export interface Cleanup {
  server: string;
  /** It runs after each successful call of this tool; when empty, once. */
  tool: string;
  name: string;
  /** Strings may be `$name` or `$return -> …` expressions. */
  args: Record<string, Value>;
}

export interface Benchmark {
  /** Its `name`, else its spec's file name without the ending, numbered when the file holds several. */
  name: string;
  description: string;
  agents: string[];
  tasks: Task[];
  repeat: number;
  /** The llm for every judge check that names none. */
  judge?: string;
  /** Seconds for one trial, not counting time spent waiting on the runtime. */
  timeLimit?: number;
  tokenLimit?: number;
  location: Location;
}

/** Where an allow-list names a tool. Whether the tool exists shows only once its server has started. */
export interface AllowedTool {
  server: string;
  tool: string;
  location: Location;
}

/** One compiled spec. */
export interface Program {
  /** As diagnostics name it. */
  file: string;
  /** The absolute folder that its paths resolve against. */
  directory: string;
  /** What `kind: plugins` documents named. */
  plugins: string[];
  llms: Map<string, LlmDeclaration>;
  agents: Map<string, AgentDeclaration>;
  /** From `server` documents and server files. A name that is absent is a plugin's server. */
  servers: Map<string, ServerDeclaration>;
  benchmarks: Benchmark[];
  allowedTools: AllowedTool[];
  wrapper?: WrapperSettings;
  /** The `is_main` document, else the sole workflow, else the sole agent. */
  main?: string;
  /** Credentials that the files hold literally, by a stable name such as `model.api_key`. */
  secrets: Map<string, string>;
  warnings: Diagnostic[];
}
