import type { Problem, ValuePath } from "../diagnostic.js";
import type { Type } from "../type.js";
import type { Value, ValueRecord } from "../value.js";

/** The part of Standard Schema that is used here, so zod and its peers fit without being imported. */
export interface Schema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
  };
}

export type SchemaResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

export interface Parameter {
  name: string;
  /** A host's functions take `text`, `number`, `integer` and `value` (JSON, or else text). */
  kind: "text" | "number" | "integer" | "value" | "pattern" | "pipeline" | "condition";
  optional?: boolean;
}

/**
 * A pipeline step from one value to one value. It must be pure.
 * Throwing `UnsuitableValue` fails the check; any other throw makes it `errored`.
 */
export interface FunctionDefinition {
  name: string;
  description?: string;
  parameters?: readonly Parameter[];
  /** The types that it accepts; any by default. */
  input?: Type | readonly Type[];
  output?: Type;
  run(value: Value, ...args: Value[]): Value;
}

export interface OpResult {
  passed: boolean;
  reason?: string;
}

/** One tool call of a trial, as the `calls` source gives it. */
export interface CallRecord extends ValueRecord {
  server: string;
  tool: string;
  arguments: ValueRecord;
  isError: boolean;
  /** The result's text. */
  result: string;
}

/**
 * Judges each value that a pipeline gives. For a wrong answer it returns `passed: false` or throws `UnsuitableValue`;
 * any other throw makes the check `errored`.
 */
export interface OpDefinition<Expected = unknown, Args = unknown, Host = unknown> {
  name: string;
  description?: string;
  /** The types that it can pass on; any by default. A value of another type fails without a call to `run`. */
  actual?: Type | readonly Type[];
  /** Validates the check's `value`. */
  expected?: Schema<Expected>;
  /** Validates the check's `op_args`. */
  args?: Schema<Args>;
  /**
   * Further compile-time findings. Each `path` starts at the check, such as `["op_args", "end_date"]`. A check with
   * only warnings still runs, so to tolerate a mistake, let the schema accept it and report it here as a warning.
   * `question` and the task's `earlier` checks are given when the check stands in a task.
   */
  lint?(check: {
    actual: Type;
    expected: NoInfer<Expected>;
    args: NoInfer<Args>;
    func?: string | undefined;
    question?: string | undefined;
    earlier?: readonly Check[] | undefined;
  }): (Problem & { path?: ValuePath })[];
  run(actual: Value, context: Host & { expected: Expected; args: Args }): OpResult | Promise<OpResult>;
}

/** One entry of a task's `evaluators`. */
export interface Check {
  func: string;
  op?: string;
  value?: Value;
  op_args?: Value;
  desc?: string;
}

export interface Verdict {
  status: "passed" | "failed" | "errored";
  /** Empty when it passed. */
  reason: string;
  /** Short JSON previews, for a check that did not pass. */
  got?: string;
  expected?: string;
  /** The step that refused the value, or else the last one. */
  step?: string;
  /** What the op or function threw, for an `errored` check. */
  cause?: unknown;
}

/** Functions and ops that a host adds to the built-in ones. */
export interface Extensions<Host = unknown> {
  functions?: readonly FunctionDefinition[];
  ops?: readonly OpDefinition<unknown, unknown, Host>[];
}

export type CompiledCheck<Host = unknown> = (
  answer: Value,
  trial?: { host?: Host; calls?: readonly CallRecord[] },
) => Promise<Verdict>;
