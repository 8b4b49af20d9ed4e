/** Edits between two texts, where swapping neighbours is one edit. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      current[column] = Math.min(
        previous[column]! + 1,
        current[column - 1]! + 1,
        previous[column - 1]! + (a[row - 1] === b[column - 1] ? 0 : 1),
        swapped ? older[column - 2]! + 1 : Infinity,
      );
    }
    [older, previous] = [previous, current];
  }
  return previous[b.length]!;
}

const fold = (name: string): string =>
  name
    .slice(0, 100)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** The candidate that `name` is most likely a misspelling of, if any is near enough. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(name);
  let best: string | undefined;
  const allowed = Math.min(3, Math.floor((typed.length + 1) / 3));
  let fewest = allowed + 1;
  for (const candidate of candidates) {
    const known = fold(candidate);
    // `length` for `len` is a fair guess, but any misspelling is a better one.
    const isStem = Math.min(typed.length, known.length) > 2 && (typed.startsWith(known) || known.startsWith(typed));
    const edits = Math.min(distance(typed, known), isStem ? allowed + 0.5 : Infinity);
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}

/** A problem's `message` and `suggestion`, with "did you mean" added when there is a guess. */
export function withGuess(sentence: string, guess: string | undefined): { message: string; suggestion?: string } {
  return guess === undefined
    ? { message: `${sentence}.` }
    : { message: `${sentence}; did you mean \`${guess}\`?`, suggestion: guess };
}
