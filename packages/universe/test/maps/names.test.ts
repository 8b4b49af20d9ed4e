import fc from "fast-check";
import { expect, it } from "vitest";

import { mentions } from "../../src/maps/names.js";

const word = fc.stringMatching(/^[a-z]{4,9}$/);
const separator = fc.constantFrom(" ", ", ", "-", " (", "/");

it("finds a name between any separators, in any case and with any accents", () => {
  const property = fc.property(word, word, word, separator, (before, name, after, gap) => {
    const written = name
      .toUpperCase()
      .replace(/[AEIOU]/g, "$&\u0301")
      .normalize("NFC");
    expect(mentions([before, written, after].join(gap), name)).toBe(true);
  });
  fc.assert(property, { seed: 7 });
});

it("never finds a name inside a longer word", () => {
  const property = fc.property(word, word, (name, rest) => {
    expect([name + rest, rest + name].some((text) => mentions(text, name))).toBe(false);
  });
  fc.assert(property, { seed: 7 });
});
