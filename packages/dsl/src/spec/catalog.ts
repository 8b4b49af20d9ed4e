import type * as z from "zod";

import type { Graph, LowerContext } from "../graph/index.js";
import type { FunctionDefinition, OpDefinition } from "../pipeline/signatures.js";
import type { ValueRecord } from "../value.js";
import type { LlmChoice, Task } from "./program.js";

/** What must be at hand before a token is spent. */
export interface Needs {
  /** `name` may list alternatives. `hint` says how to get one. */
  variables?: readonly { name: string | readonly string[]; hint?: string }[];
  /** `variable`, when it is set, gives the program in place of `command`. */
  programs?: readonly { command: string; variable?: string; hint?: string }[];
  /** Servers whose tools a check or an action calls. */
  servers?: readonly string[];
  /** Names of locks to hold for the whole trial, for outside state that no server stands for. */
  locks?: readonly string[];
  /** Prepare actions that a check relies on. Each runs once, before the task's own. */
  prepares?: readonly { name: string; args: ValueRecord }[];
  /** The model that a judge uses when the benchmark names none. */
  judge?: LlmChoice;
}

/** What the compiler knows of a type that a spec can name. */
export interface Signature<Config = unknown> {
  type: string;
  aliases?: readonly string[];
  description?: string;
  /** An object schema. Keys that it does not list are refused unless it is loose. */
  config?: z.ZodType<Config>;
}

export interface WorkflowSignature<Config = unknown> extends Signature<Config> {
  /** The `kind` of document that names it; `workflow` by default. */
  declaredAs?: "agent" | "workflow";
  /** Called only with a valid config whose references resolve. */
  lower(config: Config, context: LowerContext): Graph;
}

export interface OpSignature<Expected = unknown, Args = unknown, Host = unknown> extends OpDefinition<
  Expected,
  Args,
  Host
> {
  needs?(args: NoInfer<Args>, task: Pick<Task, "cleanups">): Needs;
}

export interface ActionSignature<Args = unknown> {
  name: string;
  /** For a cleanup: the `server` value that selects it. Without one, any value does. */
  server?: string;
  description?: string;
  args?: z.ZodType<Args>;
  needs?: Needs;
  /** Further needs, from arguments in which a cleanup's expressions are still text. */
  needsFor?(args: Args): Needs;
}

/** Everything that specs and tasks may name. */
export interface Catalog {
  llms: readonly Signature[];
  agents: readonly Signature[];
  workflows: readonly WorkflowSignature[];
  memories: readonly Signature[];
  /** Servers that need no declaration. A `server` document may also name one as its `type`. */
  servers: readonly { name: string; description?: string }[];
  functions: readonly FunctionDefinition[];
  ops: readonly OpSignature[];
  prepares: readonly ActionSignature[];
  cleanups: readonly ActionSignature[];
}
