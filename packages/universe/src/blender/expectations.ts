import { preview, type Value } from "@alidade/dsl";

/** Steps into a Blender file, as `read_scene.py` follows them. */
export type Path = readonly string[];

/** What a path leads to, or the index of the step that leads nowhere. */
export type Fact = { value: Value } | { missing: number };

/** Gives what is wrong at a path. It must read the same paths whatever it finds. */
type Rule = (path: Path, read: (path: Path) => Fact) => string[];

/** A record's keys are steps, joined by dots. A number or a vector is matched closely, and anything else exactly. */
export type Expectation = string | number | boolean | null | number[] | Rule | Branch;

export interface Branch {
  [steps: string]: Expectation;
}

const DECIMALS = 1e-4;
export const FINE = 1e-5;
const DEGREES = 0.1;

function rule(wanted: string, holds: (value: Value) => boolean, show = (value: Value): Value => value): Rule {
  return (path, read) => {
    const fact = read(path);
    if ("missing" in fact) return [`${path.slice(0, fact.missing + 1).join(".")} is missing`];
    return holds(fact.value)
      ? []
      : [`${path.join(".")} is ${preview(mapNumbers(show(fact.value), tidy))}, not ${wanted}`];
  };
}

/** Blender keeps 32-bit floats, whose further digits are noise. */
const tidy = (number: number): number => Number(number.toPrecision(7));

function mapNumbers(value: Value, change: (number: number) => number): Value {
  if (Array.isArray(value)) return value.map((item) => mapNumbers(item, change));
  return typeof value === "number" ? change(value) : value;
}

/** A colour may have more components than are wanted. */
function isClose(value: Value, wanted: number | number[], fits: (gap: number) => boolean): boolean {
  const found = [value].flat();
  return [wanted]
    .flat()
    .every((number, index) => typeof found[index] === "number" && fits(Math.abs(found[index] - number)));
}

export const near = (wanted: number | number[], tolerance = DECIMALS): Rule =>
  rule(JSON.stringify(wanted), (value) => isClose(value, wanted, (gap) => gap < tolerance));

export function degrees(wanted: number | number[]): Rule {
  const inDegrees = (value: Value): Value => mapNumbers(value, (radians) => (radians * 180) / Math.PI);
  const fits = (gap: number): boolean => Math.min(gap % 360, 360 - (gap % 360)) < DEGREES;
  return rule(`${JSON.stringify(wanted)} degrees`, (value) => isClose(inDegrees(value), wanted, fits), inDegrees);
}

export const between = (least: number, most: number): Rule =>
  rule(
    most === Infinity ? `at least ${least}` : `${least} to ${most}`,
    (value) => typeof value === "number" && value >= least && value <= most,
  );

export const atLeast = (least: number): Rule => between(least, Infinity);

export const oneOf = (...wanted: (string | boolean | null)[]): Rule =>
  rule(wanted.map((item) => JSON.stringify(item)).join(" or "), (value) => wanted.some((item) => item === value));

export const including = (name: string, without?: string): Rule =>
  rule(
    `a list with "${name}"${without ? ` and without "${without}"` : ""}`,
    (value) => Array.isArray(value) && value.includes(name) && !(without && value.includes(without)),
  );

export const present: Rule = rule("set", (value) => value !== null);

/** When none holds, the reason is the first one's. */
export const either =
  (...choices: Expectation[]): Rule =>
  (path, read) => {
    const outcomes = choices.map((choice) => ruleOf(choice)(path, read));
    return outcomes.some((problems) => problems.length === 0) ? [] : (outcomes[0] ?? []);
  };

function ruleOf(expectation: Expectation): Rule {
  if (typeof expectation === "function") return expectation;
  if (typeof expectation === "number" || Array.isArray(expectation)) return near(expectation);
  if (expectation === null || typeof expectation !== "object") return oneOf(expectation);
  return (path, read) =>
    Object.entries(expectation).flatMap(([steps, inner]) => ruleOf(inner)([...path, ...steps.split(".")], read));
}

export function pathsOf(expectation: Expectation): Path[] {
  const paths: Path[] = [];
  ruleOf(expectation)([], (path) => {
    paths.push(path);
    return { missing: 0 };
  });
  return paths;
}

/** `facts` answer `pathsOf(expectation)`, in order. */
export function problemsWith(expectation: Expectation, facts: readonly Fact[]): string[] {
  let next = 0;
  return [...new Set(ruleOf(expectation)([], () => facts[next++] ?? { missing: 0 }))];
}
