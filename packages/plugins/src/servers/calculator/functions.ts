import { abs, bitLength, bounded, checked, floatPower, type Numeric, operate, ratio, toFloat } from "./numbers.js";

export interface MathFunction {
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  run(args: Numeric[], name: string): Numeric;
}

export const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
  ["tau", 2 * Math.PI],
  ["inf", Infinity],
  ["nan", NaN],
]);

function onFloats(run: (...args: number[]) => number, fewest = 1, most = fewest): MathFunction {
  return {
    arity: [fewest, most],
    run(args, name) {
      const floats = args.map(toFloat);
      return checked(run(...floats), floats, name);
    },
  };
}

function toInteger(value: Numeric, name: string): bigint {
  if (typeof value !== "bigint") throw new Error(`${name} takes integers.`);
  return value;
}

function onIntegers(run: (...args: bigint[]) => bigint, fewest = 1, most = fewest): MathFunction {
  return { arity: [fewest, most], run: (args, name) => bounded(run(...args.map((arg) => toInteger(arg, name)))) };
}

function onNaturals(run: (...args: bigint[]) => bigint, fewest = 1, most = fewest): MathFunction {
  const base = onIntegers(run, fewest, most);
  return {
    ...base,
    run(args, name) {
      if (args.some((arg) => arg < 0)) throw new Error(`${name} takes no negative numbers.`);
      return base.run(args, name);
    },
  };
}

function rounding(round: (value: number) => number): MathFunction {
  return { arity: [1, 1], run: ([value]) => (typeof value === "bigint" ? value : BigInt(round(finite(value!)))) };
}

function folding(step: (total: Numeric, next: Numeric) => Numeric, start?: Numeric): MathFunction {
  return {
    arity: [start === undefined ? 1 : 0, Infinity],
    run: (args) => (start === undefined ? args.reduce(step) : args.reduce(step, start)),
  };
}

function finite(value: number): number {
  if (!Number.isFinite(value)) throw new Error("The number must be finite.");
  return value;
}

function gcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return abs(a);
}

/** Every step at least doubles the result, so the limit on digits ends these loops soon. */
function permutations(n: bigint, k = n): bigint {
  let result = k > n ? 0n : 1n;
  for (let taken = 0n; taken < k && k <= n; taken++) result = bounded(result * (n - taken));
  return result;
}

function combinations(n: bigint, k: bigint): bigint {
  let result = k > n ? 0n : 1n;
  for (let taken = 0n; taken < k && taken < n - k; taken++) result = bounded((result * (n - taken)) / (taken + 1n));
  return result;
}

function integerRoot(n: bigint): bigint {
  let root = 1n << BigInt(Math.ceil(bitLength(n) / 2));
  while (root * root > n) root = (root + n / root) / 2n;
  return root;
}

/** Takes integers that no float can hold, as Python's does. */
function logarithm(log: (value: number) => number, value: Numeric, name: string): number {
  if (value <= 0) throw new Error(`${name} takes only positive numbers.`);
  if (typeof value === "number" || Number.isFinite(Number(value))) return log(Number(value));
  const shift = bitLength(value) - 64;
  return log(Number(value >> BigInt(shift))) + shift * log(2);
}

/** The number as an exact ratio, whose lower part is a power of two. */
function toRatio(value: Numeric): [bigint, bigint] {
  if (typeof value === "bigint") return [value, 1n];
  let bottom = 1n;
  for (finite(value); !Number.isInteger(value); value *= 2) bottom *= 2n;
  return [BigInt(value), bottom];
}

function nearestEven(top: bigint, bottom: bigint): bigint {
  const [quotient, twiceRest] = [abs(top) / bottom, 2n * (abs(top) % bottom)];
  const size = quotient + (twiceRest > bottom || (twiceRest === bottom && quotient % 2n === 1n) ? 1n : 0n);
  return top < 0n ? -size : size;
}

/** Rounds the exact value, with ties to even. */
function round([value, places]: Numeric[], name: string): Numeric {
  const [top, bottom] = toRatio(value!);
  if (places === undefined) return nearestEven(top, bottom);
  const digits = toInteger(places, name);
  const scale = operate("**", 10n, abs(digits)) as bigint;
  if (digits >= 0n) return typeof value === "bigint" ? value : ratio(nearestEven(top * scale, bottom), scale);
  const rounded = nearestEven(top, bottom * scale) * scale;
  return typeof value === "bigint" ? rounded : toFloat(rounded);
}

function exactSum(...values: number[]): number {
  const scale = 1n << 1074n;
  return ratio(
    values.map(toRatio).reduce((total, [top, bottom]) => total + (top * scale) / bottom, 0n),
    scale,
  );
}

const PLAIN = "sqrt cbrt exp expm1 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split(" ");

export const FUNCTIONS = new Map<string, MathFunction>([
  ...PLAIN.map((name) => [name, onFloats(Math[name as "sqrt"].bind(Math))] as const),
  ...Object.entries<MathFunction>({
    atan2: onFloats(Math.atan2, 2),
    hypot: onFloats(Math.hypot, 0, Infinity),
    pow: onFloats(floatPower, 2),
    exp2: onFloats((x) => floatPower(2, x)),
    fabs: onFloats(Math.abs),
    fmod: onFloats((a, b) => a % b, 2),
    fsum: onFloats(exactSum, 0, Infinity),
    copysign: onFloats((a, b) => (b < 0 || Object.is(b, -0) ? -Math.abs(a) : Math.abs(a)), 2),
    degrees: onFloats((x) => x * (180 / Math.PI)),
    radians: onFloats((x) => x * (Math.PI / 180)),
    float: onFloats((x) => x),
    log: {
      arity: [1, 2],
      run([value, base], name) {
        const natural = logarithm(Math.log, value!, name);
        return base === undefined ? natural : operate("/", natural, logarithm(Math.log, base, name));
      },
    },
    log2: { arity: [1, 1], run: ([value], name) => logarithm(Math.log2, value!, name) },
    log10: { arity: [1, 1], run: ([value], name) => logarithm(Math.log10, value!, name) },
    floor: rounding(Math.floor),
    ceil: rounding(Math.ceil),
    trunc: rounding(Math.trunc),
    int: rounding(Math.trunc),
    round: { arity: [1, 2], run: round },
    abs: { arity: [1, 1], run: ([value]) => (typeof value === "bigint" ? abs(value) : Math.abs(value!)) },
    min: folding((least, next) => (next < least ? next : least)),
    max: folding((most, next) => (next > most ? next : most)),
    sum: folding((total, next) => operate("+", total, next), 0n),
    prod: folding((total, next) => operate("*", total, next), 1n),
    gcd: onIntegers((...args) => args.reduce(gcd, 0n), 0, Infinity),
    lcm: onIntegers((...args) => args.reduce((a, b) => a && b && bounded(abs(a * b) / gcd(a, b)), 1n), 0, Infinity),
    factorial: onNaturals(permutations),
    perm: onNaturals(permutations, 1, 2),
    comb: onNaturals(combinations, 2),
    isqrt: onNaturals(integerRoot),
  }),
]);
