const BRAND = Symbol.for("alidade.UnsuitableValue");

/** Thrown by a function or an op to say that the value is at fault. The check is then `failed`, not `errored`. */
export class UnsuitableValue extends Error {
  override readonly name: string = "UnsuitableValue";
  readonly [BRAND] = true;
}

/** Use this, not `instanceof`: a plugin may bring its own copy of the class. */
export function isUnsuitableValue(error: unknown): error is UnsuitableValue {
  return typeof error === "object" && error !== null && BRAND in error;
}

export function reject(message: string): never {
  throw new UnsuitableValue(message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
