/** Jumps are relative, so a piece of a program can be repeated by copying it. */
export type Instruction =
  /** One character, or a zero-width assertion. The host's engine tests it, which takes constant time. */
  | { kind: "character" | "assertion"; test: RegExp }
  /** Goes on at each offset, the earlier one preferred. */
  | { kind: "fork"; offsets: number[] }
  | { kind: "save"; slot: number }
  | { kind: "look"; program: Instruction[]; behind: boolean; negated: boolean };

const MAX_LENGTH = 10_000;
const MAX_NESTING = 100;
const ATOM =
  /\[(?:\\[^]|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|x\w\w|c\w|[^])|\((?:\?(?:<?[=!]|:|<[^>]*>))?|[^]/;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})(\??)/;

const fork = (...offsets: number[]): Instruction => ({ kind: "fork", offsets });

function refuse(reason: string): never {
  throw new SyntaxError(reason);
}

function limited(length: number): void {
  if (length > MAX_LENGTH) refuse("The pattern is too large");
}

function repeat(body: Instruction[], [, sign, least, comma, most, lazy]: RegExpExecArray): Instruction[] {
  const min = sign ? Number(sign === "+") : Number(least);
  const max = sign ? (sign === "?" ? 1 : Infinity) : comma ? Number(most || Infinity) : min;
  const size = body.length + 1;
  limited(size * (max === Infinity ? min + 1 : max));
  const enterOrSkip = (skip: number): Instruction => (lazy ? fork(skip, 1) : fork(1, skip));
  const optional =
    max === Infinity
      ? [[enterOrSkip(size + 1), ...body, fork(-size)]]
      : Array.from({ length: max - min }, (_, done) => [enterOrSkip((max - min - done) * size), ...body]);
  return [...Array<Instruction[]>(min).fill(body), ...optional].flat();
}

/** Translates a pattern that `RegExp` accepts with these flags. */
export function translate(source: string, flags: string): Instruction[] {
  limited(source.length);
  const atom = new RegExp(ATOM, flags.includes("u") ? "u" : "");
  let rest = source;
  let groups = 0;

  function take(token: RegExp): RegExpExecArray | null {
    const found = token.exec(rest);
    rest = rest.slice(found?.[0].length);
    return found;
  }

  function alternatives(backward: boolean, depth: number): Instruction[] {
    if (depth > MAX_NESTING) refuse("The pattern nests too deeply");
    const branches: Instruction[][] = [];
    let length = 0;
    do {
      const terms: Instruction[][] = [];
      while (/^[^|)]/.test(rest)) {
        const body = term(take(atom)![0], backward, depth);
        const quantifier = take(QUANTIFIER);
        terms.push(quantifier ? repeat(body, quantifier) : body);
        limited((length += terms.at(-1)!.length));
      }
      branches.push((backward ? terms.reverse() : terms).flat());
    } while (take(/^\|/));
    return branches.reduceRight((later, branch) => [
      fork(1, branch.length + 2),
      ...branch,
      fork(later.length + 1),
      ...later,
    ]);
  }

  function term(token: string, backward: boolean, depth: number): Instruction[] {
    if (/^\\[1-9k]/.test(token)) refuse("Back-references are not supported, because they can take exponential time");
    if (token[0] !== "(") {
      return [
        { kind: /^([$^]|\\[bB])$/.test(token) ? "assertion" : "character", test: new RegExp(token, `${flags}y`) },
      ];
    }
    if (rest[0] === "?") refuse("Flags go at the start, as in (?i)");
    const looks = /[=!]$/.test(token);
    const behind = looks && token[2] === "<";
    const group = looks || token === "(?:" ? 0 : ++groups;
    const program = alternatives(looks ? behind : backward, depth + 1);
    take(/^\)/);
    if (looks) return [{ kind: "look", program, behind, negated: token.endsWith("!") }];
    return group ? [{ kind: "save", slot: 2 * group }, ...program, { kind: "save", slot: 2 * group + 1 }] : program;
  }

  return [{ kind: "save", slot: 0 }, ...alternatives(false, 0), { kind: "save", slot: 1 }];
}
