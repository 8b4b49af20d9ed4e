/** Python's two kinds of number: a `bigint` is an int, and a `number` is a float. */
export type Numeric = bigint | number;

/** Python prints no longer integer either. It also bounds the work of each operation. */
const MAX_DIGITS = 4300;
const TOO_LARGE = 10n ** BigInt(MAX_DIGITS);

export function bounded(value: bigint): bigint {
  if (abs(value) >= TOO_LARGE) throw tooManyDigits();
  return value;
}

function tooManyDigits(): Error {
  return new Error(`An integer here would have more than ${MAX_DIGITS} digits.`);
}

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function bitLength(value: bigint): number {
  return abs(value).toString(2).length;
}

export function toFloat(value: Numeric): number {
  const float = Number(value);
  if (typeof value === "bigint" && !Number.isFinite(float)) throw new Error("The integer is too large for a float.");
  return float;
}

/** Refuses what Python does: a result that is undefined or overflows, from arguments that are finite. */
export function checked(result: number, args: number[], name: string): number {
  if (Number.isFinite(result) || !args.every(Number.isFinite)) return result;
  throw new Error(`${name} has no finite, real result for ${args.join(", ")}.`);
}

/** The nearest float to a ratio of integers, however large they are. */
export function ratio(top: bigint, bottom: bigint): number {
  // Keep some 65 bits of the quotient, and set the last when more follow, so that it rounds as the true value would.
  const shift = 65 - bitLength(top) + bitLength(bottom);
  const dividend = abs(top) << BigInt(Math.max(shift, 0));
  const divisor = abs(bottom) << BigInt(Math.max(-shift, 0));
  const quotient = Number((dividend / divisor) | (dividend % divisor === 0n ? 0n : 1n));
  const half = Math.trunc(shift / 2);
  const size = top === 0n ? 0 : quotient * 2 ** -half * 2 ** (half - shift);
  if (!Number.isFinite(size)) throw new Error("The quotient is too large for a float.");
  return top < 0n !== bottom < 0n ? -size : size;
}

function integerRemainder(a: bigint, b: bigint): bigint {
  return ((a % b) + b) % b;
}

function floatRemainder(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 !== b < 0 ? rest + b : rest;
}

function floatQuotient(a: number, b: number): number {
  const rest = a % b;
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
  if (quotient === 0) return 0 * (a / b);
  return Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0);
}

export function floatPower(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) throw new Error("Division by zero.");
  // JavaScript's power can be off in the last digit, which shows in a result such as 10 ** -5.
  if (
    Number.isSafeInteger(base) &&
    base !== 0 &&
    Number.isInteger(exponent) &&
    Math.abs(exponent * Math.log2(Math.abs(base))) < 1000 &&
    Math.abs(exponent) < 1000
  ) {
    const exact = BigInt(base) ** BigInt(Math.abs(exponent));
    return exponent < 0 ? ratio(1n, exact) : Number(exact);
  }
  return base === 1 ? 1 : checked(base ** exponent, [base, exponent], "**");
}

function integerPower(base: bigint, exponent: bigint): Numeric {
  if (exponent < 0n) return floatPower(toFloat(base), toFloat(exponent));
  if (abs(base) <= 1n) return exponent === 0n ? 1n : base ** (2n - (exponent % 2n));
  if (BigInt(bitLength(base) - 1) * exponent > MAX_DIGITS * Math.log2(10)) throw tooManyDigits();
  return base ** exponent;
}

const OPERATIONS = {
  "+": [(a, b) => a + b, (a, b) => a + b],
  "-": [(a, b) => a - b, (a, b) => a - b],
  "*": [(a, b) => a * b, (a, b) => a * b],
  "/": [ratio, (a, b) => a / b],
  "//": [(a, b) => (a - integerRemainder(a, b)) / b, floatQuotient],
  "%": [integerRemainder, floatRemainder],
  "**": [integerPower, floatPower],
} satisfies Record<string, [(a: bigint, b: bigint) => Numeric, (a: number, b: number) => number]>;

export type Operator = keyof typeof OPERATIONS;

export function operate(operator: Operator, a: Numeric, b: Numeric): Numeric {
  if (["/", "//", "%"].includes(operator) && Number(b) === 0) throw new Error("Division by zero.");
  const [onIntegers, onFloats] = OPERATIONS[operator];
  const result = typeof a === "bigint" && typeof b === "bigint" ? onIntegers(a, b) : onFloats(toFloat(a), toFloat(b));
  return typeof result === "bigint" ? bounded(result) : result;
}

/** As Python's `str` writes it. */
export function format(value: Numeric): string {
  if (typeof value === "bigint") return String(value);
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return value.toExponential().replace(/[+-](?=\d$)/, "$&0");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
