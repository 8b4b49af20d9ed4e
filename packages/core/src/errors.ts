import { messageOf } from "@alidade/dsl";

const BRAND = Symbol.for("alidade.AlidadeError");

export interface ErrorDetails {
  cause?: unknown;
  /** The same request may succeed later. */
  retryable?: boolean;
  /** How long the other side asked us to wait. */
  retryAfterMs?: number | undefined;
  /** No trial can succeed until the user acts, as with a bad key. The run stops, resumably. */
  fatal?: boolean;
  /** The agent is at fault, so the trial is `failed` with this stop reason, not `errored`. */
  stop?: string;
  /** The user's input is wrong and nothing was spent. */
  invalidInput?: boolean;
}

/** An expected failure. Its message is for the user, and says what to do where that is known. */
export class AlidadeError extends Error {
  override readonly name = "AlidadeError";
  readonly [BRAND] = true;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly fatal: boolean;
  readonly stop: string | undefined;
  readonly invalidInput: boolean;

  constructor(
    readonly code: string,
    message: string,
    details: ErrorDetails = {},
  ) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.retryable = details.retryable ?? false;
    this.retryAfterMs = details.retryAfterMs;
    this.fatal = details.fatal ?? false;
    this.stop = details.stop;
    this.invalidInput = details.invalidInput ?? false;
  }
}

/** A mistake in what the user gave, found before anything was spent. */
export function invalidInput(code: string, message: string, cause?: unknown): AlidadeError {
  return new AlidadeError(code, message, { invalidInput: true, cause });
}

/** Use this, not `instanceof`: a plugin may bring its own copy of the class. */
export function isAlidadeError(error: unknown): error is AlidadeError {
  return typeof error === "object" && error !== null && BRAND in error;
}

export interface ErrorRecord {
  code: string;
  message: string;
}

export { messageOf };

export function toErrorRecord(error: unknown, defaultCode = "plugin-failed"): ErrorRecord {
  return { code: isAlidadeError(error) ? error.code : defaultCode, message: messageOf(error) };
}
