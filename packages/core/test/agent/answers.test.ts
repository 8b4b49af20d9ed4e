import { answerOf, estimateTokens, parseReplyJson, promptOf, renderTemplate } from "@alidade/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { splitByTokens } from "../../src/agent/text-size.js";

describe("parseReplyJson", () => {
  it.each([
    ['{"a": 1}', { a: 1 }],
    ["[1, 2]", [1, 2]],
    ['Maybe {"a": 0}.\n</think>\n{"a": 1}', { a: 1 }],
    ["```json\r\n[1]\r\n```", [1]],
    ['Use {braces} like so: {"a": "}"} and done', { a: "}" }],
    ['<think>{"a": 0}</think>\n{"a": 1}', { a: 1 }],
    ['Here: {"code": "```json\\n1\\n```"}', { code: "```json\n1\n```" }],
    ['{"id": 12345678901234567890}', { id: 12345678901234567890n }],
    ['{"outer": {"a": 1}, "cut', undefined],
    ['{"outer": {"a": 1},}', undefined],
    ["no JSON here", undefined],
  ])("reads %j", (text, value) => expect(parseReplyJson(text)).toEqual(value));

  it("finds any object amid prose", () => {
    const record = fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.string(), { minKeys: 1 });
    fc.assert(
      fc.property(
        record,
        (value) => void expect(parseReplyJson(`Well: ${JSON.stringify(value)} Done.`)).toEqual(value),
      ),
      { seed: 1 },
    );
  });
});

describe("answerOf", () => {
  it.each([
    ["plain text", undefined, "plain text"],
    ['{"thought": "t", "answer": "Paris"}', undefined, "Paris"],
    ['Sure.\n```json\n{"thought": "t", "answer": {"city": "Paris"}}\n```', { city: "" }, '{"city":"Paris"}'],
    ['{"thought": "t", "answer": [true, null]}', undefined, "[true,null]"],
    ['{"thought": "t", "answer": 12345678901234567890}', undefined, "12345678901234567890"],
    ['{"answer": "Paris"}', undefined, '{"answer": "Paris"}'],
    ['{"thought": "t", "answer": "Paris"}', { thought: "", answer: "" }, '{"thought": "t", "answer": "Paris"}'],
    ['{"thought": "t", "answer": "Paris", "sure": true}', { answer: "" }, '{"answer":"Paris","sure":true}'],
    ['{"thought": "t", "answer": "Paris"}', 'Reply as {"answer": "…"}', '{"answer":"Paris"}'],
    ['{"thought": "t", "answer": {"answer": "Paris"}}', { answer: "" }, '{"answer":"Paris"}'],
    ['{"thought": "t", "answer": "{\\"answer\\": 1}"}', { answer: "" }, '{"answer": 1}'],
  ])("reads %s with the format %j", (reply, outputFormat, answer) => {
    expect(answerOf(reply, { outputFormat })).toBe(answer);
  });
});

it("appends an output format as indented JSON, or a string as it is", () => {
  expect(promptOf({ question: "Where?", outputFormat: { city: "<city>" } })).toContain('{\n  "city": "<city>"\n}');
  expect(promptOf({ question: "Where?", outputFormat: "One word." })).toBe("Where?\n\nOne word.");
  expect(promptOf({ question: "Where?", outputFormat: {} })).toBe("Where?");
});

describe("renderTemplate", () => {
  it("trims blocks, leaves undefined variables empty and never renders a variable's text", async () => {
    const text = "  {% for k, v in D.items() %}\n{{ k }}={{ v }}{{ NONE }}\n  {% endfor %}\n{{ Q }}";
    expect(await renderTemplate(text, { D: { a: 1 }, Q: "{{ 7 * 7 }} <b>" })).toBe("a=1\n{{ 7 * 7 }} <b>");
  });

  it("names the fault in a broken or endless template", async () => {
    await expect(renderTemplate("{% if %}", {})).rejects.toThrow(/cannot be rendered: syntax error/);
    const endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    await expect(renderTemplate(endless, {})).rejects.toThrow(/fuel/);
  });
});

it("splits any text into whole characters within the limit, losing nothing", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary", maxLength: 400, size: "max" }),
      fc.integer({ min: 2, max: 50 }),
      (text, tokens) => {
        const pieces = splitByTokens(text, tokens);
        expect(pieces.join("")).toBe(text);
        expect(pieces.every((piece) => piece.isWellFormed() && estimateTokens(piece) <= tokens)).toBe(true);
      },
    ),
    { seed: 1 },
  );
});
