import fc from "fast-check";

const FRAGMENTS = [
  ..."(){}[]\"'\\,:-|>&*!#%@`?.=<\n\t \0\r\u2028\ud800\ufeff中",
  ...["->", "---\n", "{{", "}}", "{%", "{#", "&a ", "*a", "<<: ", "!!set ", "? ", "- ", "${", "$return", "\\u"],
  ...[
    "null",
    "true",
    "-1",
    "1e999",
    "NaN",
    ".inf",
    "18446744073709551616",
    "__proto__",
    "constructor",
    "[]",
    "{}",
    '""',
  ],
];

/** Texts made from `seeds` by a few edits each, on characters, words, values and lines. */
export function mutantsOf(seeds) {
  const words = [...new Set(seeds.flatMap((seed) => seed.match(/[\w$-]+/g) ?? []))];
  const swap = (pattern) => (text, at, _, piece) => {
    const found = [...text.matchAll(pattern)];
    const chosen = found[at % found.length];
    return chosen ? text.slice(0, chosen.index) + piece + text.slice(chosen.index + chosen[0].length) : text;
  };
  const onLines = (change) => (text, at, other) => {
    const lines = text.split("\n");
    return change(lines, at % lines.length, other % lines.length).join("\n");
  };
  const edits = [
    (text, at, _, piece) => text.slice(0, at % (text.length + 1)) + piece + text.slice(at % (text.length + 1)),
    (text, at, length) => text.slice(0, at % (text.length + 1)) + text.slice((at % (text.length + 1)) + (length % 12)),
    (text, at, times, piece) =>
      text.slice(0, at % (text.length + 1)) + piece.repeat(times % 3000) + text.slice(at % (text.length + 1)),
    swap(/[\w$-]+/g),
    swap(/[\w$-]+/g),
    swap(/(?<=: ?)("[^"\n]*"|\[[^\]\n]*\]|\{[^{}\n]*\}|[\w.-]+)/g),
    swap(/(?<=: ?)("[^"\n]*"|\[[^\]\n]*\]|\{[^{}\n]*\}|[\w.-]+)/g),
    onLines((lines, at) => lines.toSpliced(at, 1)),
    onLines((lines, at, other) => lines.toSpliced(at, 0, lines[other])),
  ];
  const piece = fc.oneof(fc.constantFrom(...FRAGMENTS), fc.constantFrom(...words));
  const edit = fc.tuple(fc.constantFrom(...edits), fc.nat(1e6), fc.nat(1e6), piece);
  return fc
    .tuple(fc.constantFrom(...seeds), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([seed, chosen]) => chosen.reduce((text, [apply, ...how]) => apply(text, ...how), seed));
}

/** Quick and seeded. With `FUZZ_MINUTES`, it goes on for that long from a new seed. */
export async function fuzz(mutants, holds, quickRuns) {
  const minutes = Number(process.env.FUZZ_MINUTES ?? 0);
  const length = minutes
    ? { numRuns: 2 ** 31, interruptAfterTimeLimit: minutes * 60_000 }
    : { numRuns: quickRuns, seed: 40 };
  let inputs = 0;
  const property = fc.asyncProperty(mutants, async (text) => {
    // Otherwise the time limit never gets a turn.
    if (++inputs % 50 === 0) await new Promise(setImmediate);
    await holds(text);
  });
  await fc.assert(property, { ...length, unbiased: true });
  if (minutes) console.info(`${inputs} inputs in ${minutes} minutes`);
}
