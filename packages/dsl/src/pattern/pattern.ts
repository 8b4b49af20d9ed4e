import { reject } from "../unsuitable.js";
import { type Instruction, translate } from "./instructions.js";

/** A regular expression that never backtracks. Both methods throw `UnsuitableValue` on a text too long to search. */
export interface Pattern {
  readonly source: string;
  test(text: string): boolean;
  /** The first match and then its groups, or null. */
  exec(text: string): (string | undefined)[] | null;
}

const MAX_STEPS = 20_000_000;

/** The group boundaries that one attempt has passed, newest first. Attempts share their common past. */
interface Marks {
  slot: number;
  position: number;
  earlier: Marks | undefined;
}

type Attempt = [instruction: number, marks: Marks | undefined];

/** Pike's algorithm: all attempts advance together, and only the preferred one survives at each instruction. */
function search(main: Instruction[], text: string, unicode: boolean): Marks | undefined {
  let steps = 0;

  function run(program: Instruction[], start: number, backward: boolean): Attempt | undefined {
    const visitedAt: number[] = [];
    let attempts: Attempt[] = [];
    let best: Attempt | undefined;
    for (let position = start; ;) {
      const isPair = unicode && text.codePointAt(backward ? position - 2 : position)! > 0xffff;
      const next = position + (backward ? -1 : 1) * (isPair ? 2 : 1);
      const hasNext = next >= 0 && next <= text.length;
      if (!best && (program === main || position === start)) attempts.push([0, undefined]);
      const pending = attempts.reverse();
      attempts = [];
      for (let attempt; (attempt = pending.pop());) {
        const [index, marks] = attempt;
        if (visitedAt[index] === position) continue;
        visitedAt[index] = position;
        if (++steps > MAX_STEPS) reject("The text is too long to search with this pattern.");
        const instruction = program[index];
        if (!instruction) {
          best = attempt;
          break;
        }
        if (instruction.kind === "fork") {
          for (const offset of instruction.offsets.toReversed()) pending.push([index + offset, marks]);
        } else if (instruction.kind === "save") {
          pending.push([index + 1, { slot: instruction.slot, position, earlier: marks }]);
        } else if (instruction.kind === "look") {
          const isAbsent = !run(instruction.program, position, instruction.behind);
          if (isAbsent === instruction.negated) pending.push([index + 1, marks]);
        } else {
          const consumes = instruction.kind === "character";
          instruction.test.lastIndex = consumes && backward ? next : position;
          if ((hasNext || !consumes) && instruction.test.test(text)) {
            (consumes ? attempts : pending).push([index + 1, marks]);
          }
        }
      }
      if (!hasNext || (!attempts.length && (best || program !== main))) return best;
      position = next;
    }
  }

  return run(main, 0, false)?.[1];
}

/** Unicode mode refuses harmless habits such as `\-`. Leaving it is safe unless an escape would change its meaning. */
function chooseFlags(source: string, flags: string): string {
  try {
    return new RegExp(source, `${flags}u`).flags;
  } catch (error) {
    if (/\\(?![bBdDfnrsStvwW]|u[\da-fA-F]{4}|x[\da-fA-F]{2})[a-zA-Z\d]/.test(source.replaceAll("\\\\", "")))
      throw error;
    return new RegExp(source, flags).flags;
  }
}

/** Compiles JavaScript's syntax, less back-references, plus leading flags such as `(?i)`. Throws a `SyntaxError`. */
export function compilePattern(source: string): Pattern {
  const [prefix = "", requested = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const body = source.slice(prefix.length);
  const flags = chooseFlags(body, requested);
  const program = translate(body, flags);
  const find = (text: string): Marks | undefined => search(program, text, flags.includes("u"));
  return {
    source,
    test: (text) => find(text) !== undefined,
    exec(text) {
      const bounds: (number | undefined)[] = [];
      for (let mark = find(text); mark; mark = mark.earlier) bounds[mark.slot] ??= mark.position;
      if (!bounds.length) return null;
      return Array.from({ length: bounds.length / 2 }, (_, group) =>
        bounds[2 * group] === undefined ? undefined : text.slice(bounds[2 * group], bounds[2 * group + 1]),
      );
    },
  };
}
