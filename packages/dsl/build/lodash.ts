// The lodash functions that Chevrotain imports, for the arrays and plain objects that it passes them.

type Collection = readonly unknown[] | Record<string, unknown> | null | undefined;
type Visit = (item: unknown, key: number | string) => unknown;
type List = unknown[] | undefined;

export const isArray = Array.isArray;
export const assign = Object.assign;
export const isFunction = (value: unknown): boolean => typeof value === "function";
export const isString = (value: unknown): boolean => typeof value === "string";
export const isUndefined = (value: unknown): boolean => value === undefined;
export const isRegExp = (value: unknown): boolean => value instanceof RegExp;
export const isObject = (value: unknown): boolean => Object(value) === value;
export const identity = (value: unknown): unknown => value;
export const noop = (): void => {};
export const upperFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const keys = (from: Collection): string[] => Object.keys(from ?? {});
export const values = (from: Collection): unknown[] => Object.values(from ?? {});
export const has = (from: Collection, key: string): boolean => Object.hasOwn(from ?? {}, key);
export const isEmpty = (from: Collection): boolean => !keys(from).length;
export const clone = (from: Collection): unknown => (isArray(from) ? [...(from as unknown[])] : from && { ...from });
export const defaults = (target: object, more: object): object =>
  assign(
    target,
    more,
    pickBy({ ...target }, (item) => item !== undefined),
  );

const entries = (from: Collection): [number | string, unknown][] =>
  isArray(from) ? [...from.entries()] : Object.entries(from ?? {});

export const map = (from: Collection, visit: Visit): unknown[] => entries(from).map(([key, item]) => visit(item, key));
export const forEach = (from: Collection, visit: Visit): unknown =>
  entries(from).every(([key, item]) => visit(item, key) !== false);
export const flatMap = (from: Collection, visit: Visit): unknown[] => map(from, visit).flat();
export const filter = (from: Collection, visit: Visit): unknown[] => values(from).filter(visit);
export const reject = (from: Collection, visit: Visit): unknown[] => filter(from, (item, key) => !visit(item, key));
export const find = (from: Collection, visit: Visit): unknown => values(from).find(visit);
export const every = (from: Collection, visit: Visit): boolean => values(from).every(visit);
export const some = (from: Collection, visit: Visit): boolean => values(from).some(visit);
export const includes = (from: Collection, item: unknown): boolean => values(from).includes(item);
export const pickBy = (from: Collection, visit: Visit): object =>
  Object.fromEntries(entries(from).filter(([key, item]) => visit(item, key)));
export const reduce = (
  from: Collection,
  add: (total: unknown, ...rest: Parameters<Visit>) => unknown,
  start: unknown,
): unknown => entries(from).reduce((total, [key, item]) => add(total, item, key), start);

export const first = (list: List): unknown => list?.[0];
export const last = (list: List): unknown => list?.at(-1);
export const indexOf = (list: List, item: unknown): number => values(list).indexOf(item);
export const compact = (list: List): unknown[] => filter(list, Boolean);
export const flatten = (list: List): unknown[] => values(list).flat();
export const uniq = (list: List): unknown[] => [...new Set(list)];
export const drop = (list: List, count = 1): unknown[] => values(list).slice(count);
export const dropRight = (list: List): unknown[] => values(list).slice(0, -1);
export const difference = (list: List, others: List): unknown[] => reject(list, (item) => includes(others, item));

/** Only grammar validation, which is left out, groups anything. */
export const groupBy = undefined;
