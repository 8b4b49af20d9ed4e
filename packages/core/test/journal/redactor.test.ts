import { Redactor } from "@alidade/core";
import fc from "fast-check";
import { expect, it } from "vitest";

const SEED = { seed: 40 };
const secret = fc.stringMatching(/^[a-z0-9]{3,8}[-_/"+ ][a-z0-9]{3,12}$/);

it("hides a secret anywhere in a text, and restores the text exactly", () => {
  fc.assert(
    fc.property(secret, fc.string(), fc.string(), (value, before, after) => {
      const redactor = new Redactor([["KEY", value]]);
      const text = `${before}${value}${after}`;
      expect(redactor.text(text)).not.toContain(value);
      expect(redactor.text(redactor.text(text))).toBe(redactor.text(text));
      expect(redactor.restoreText(redactor.text(text))).toBe(text);
    }),
    SEED,
  );
});

it("never restores a secret where someone only wrote its placeholder", () => {
  const redactor = new Redactor([["KEY", "sk-real-value"]]);
  const piece = fc.constantFrom("[secret:KEY]", "[secret\\:KEY]", "[secret:OTHER]", "sk-real-value", " ", "x");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const stored = redactor.restorable({ text: pieces.join("") });
      expect(stored.text).not.toContain("sk-real-value");
      expect(redactor.restore(stored).text).toBe(pieces.join(""));
    }),
    SEED,
  );
});

it("hides a secret in a stream, wherever the pieces are cut", () => {
  fc.assert(
    fc.property(secret, fc.integer({ min: 1, max: 9 }), (value, size) => {
      const redactor = new Redactor([["KEY", value]]);
      const text = `one ${value}, two ${value}`;
      let shown = "";
      const stream = redactor.stream((piece) => (shown += piece));
      for (let start = 0; start < text.length; start += size) stream.write(text.slice(start, start + size));
      stream.end();
      expect(shown).toBe("one [secret:KEY], two [secret:KEY]");
    }),
    SEED,
  );
});

it("keeps a record's own vocabulary when a password is one of its words, but not in others' data", () => {
  const redactor = new Redactor([["PASSWORD", "passed"]]);
  expect(
    redactor.record({ status: "passed", answer: "passed, bypassed", arguments: { status: "passed", passed: 1 } }),
  ).toEqual({
    status: "passed",
    answer: "[secret:PASSWORD], bypassed",
    arguments: { status: "[secret:PASSWORD]", "[secret:PASSWORD]": 1 },
  });
});
