import { AlidadeError } from "@alidade/core";

export type RefusalStatus = 400 | 401 | 403 | 404 | 409 | 413 | 415 | 429;

/** A request that is not carried out, with the status that says why. */
export class Refusal extends AlidadeError {
  constructor(
    readonly status: RefusalStatus,
    code: string,
    message: string,
  ) {
    super(code, message, { invalidInput: true });
  }
}

/** Also for what exists but is not the caller's to see. */
export function notFound(what: string): never {
  throw new Refusal(404, "not-found", `There is no ${what}.`);
}

export function forbid(message: string): never {
  throw new Refusal(403, "forbidden", message);
}

export function conflict(code: string, message: string): never {
  throw new Refusal(409, code, message);
}
