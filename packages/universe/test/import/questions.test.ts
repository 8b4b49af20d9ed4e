import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import fc from "fast-check";
import { expect, it } from "vitest";

import { jsonLines } from "#test/spec.js";
import { imported } from "./support.js";

const own = (content, options, source = "q.csv") => imported({ source, ...options }, { files: { [source]: content } });
const pairs = ({ written, error }) =>
  error?.message ?? written.map(({ question, evaluators }) => [question, evaluators[0].value]);

const PAIRS = [
  ["Café, or €?", "007"],
  ["Two\nlines", "1.50"],
];
const CLEAN = 'question,answer\n"Café, or €?",007\n"Two\nlines",1.50\n';
const OBJECTS = PAIRS.map(([question, answer]) => ({ question, answer }));

it.each([
  ["clean CSV", CLEAN],
  ["a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16 with tabs", Buffer.from('\uFEFFquestion\tanswer\r\nCafé, or €?\t007\r\n"Two\nlines"\t1.50', "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16()],
  [
    "semicolons under a title",
    'sep=;\nMy quiz;;\n\n Prompt ;Correct Answer;\nCafé, or €?; 007;\n;;\n"Two\nlines";1.50;\n',
  ],
  ["two files joined", CLEAN.replace("007\n", "007\nquestion,answer\n")],
  ["a code fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["JSON Lines", `\n${jsonLines(OBJECTS)}\n`],
  ["an indented JSON list", JSON.stringify(OBJECTS, null, 2)],
])("reads %s", async (_, content) => {
  expect(pairs(await own(content))).toEqual(PAIRS);
});

it("reads another encoding only when it is named", async () => {
  const bytes = Buffer.from(CLEAN.replace("€", "\x80"), "latin1");
  expect(pairs(await own(bytes))).toMatch(/^q.csv:2:1: This line is not UTF-8 text.*--encoding windows-1252/);
  expect(pairs(await own(bytes, { encoding: "windows-1252" }))).toEqual(PAIRS);
});

it("keeps a quote inside a cell, long integers, zero, false and the other columns", async () => {
  const csv = await own('id,question,answer,level\n7,A 5" nail?,0,easy\n', { category: "level" });
  expect(csv.written).toMatchObject([
    { question: 'A 5" nail?', category: "easy", metadata: { id: "7" }, literal: true },
  ]);
  const json = await own(
    '{"q":"a","answer":12345678901234567890}\n{"q":"b","answer":0}\n{"q":"c","answer":false}',
    {},
    "q.jsonl",
  );
  expect(pairs(json)).toEqual([
    ["a", "12345678901234567890"],
    ["b", "0"],
    ["c", "false"],
  ]);
});

it.each([
  ["question,answer\nHow many?,1,000\n", /^q.csv:2:1: This row has more cells/],
  [
    'question,answer\n"a\nb",1\nNone?,\nFine?,1\n,2\n',
    /^q.csv:4:1: This row has no answer.*\nq.csv:6:1: This row has no question/,
  ],
  ['question,answer\na,1\n"Open,2\n"b",3\n', /^q.csv:3:1: A quoted cell/],
  ["question,answer\nSum?,#REF!\n", /^q.csv:2:1: The answer is the spreadsheet error #REF!/],
  ["Frage;Antwort\na;b\n", /^q.csv:1:1: There is no `question` among `Frage`, `Antwort`.*--question/],
  ["question,answer,Answer\na,b,c\n", /could be in any of `answer`, `Answer`/],
  ['{"question":"a","answer":"b"}\n{"question":"a","answer":["b"]}\n', /^q.csv:2:1: The answer must be one text/],
  ['{"question":"a","answer":"b"}\n{"question":"a","answer":}\n', /^q.csv:2:1: This object is not JSON/],
  ['{"question":"a","answer":"b"}\n{"question":"a\n', /^q.csv:2:1: This object.*never closed/],
  ["question,answer\n", /holds no questions/],
  ["PK\x03\x04", /Save the sheet as CSV/],
])("refuses %j, and writes nothing", async (content, message) => {
  const result = await own(content);
  expect(pairs(result)).toMatch(message);
  expect(readdirSync(result.cwd)).toEqual(["q.csv"]);
});

it("never replaces a file, not even its own input", async () => {
  const { error, cwd } = await own(jsonLines(OBJECTS), {}, "tasks/q.jsonl");
  expect(error.code).toBe("output-exists");
  expect(readFileSync(join(cwd, "tasks/q.jsonl"), "utf8")).toBe(jsonLines(OBJECTS));
});

it("gives back any text that was written as CSV or as JSON Lines", async () => {
  const unit = fc.constantFrom(...'a1 ,;|\t"\n{}[]\\é😀');
  const text = fc.string({ unit }).map((middle) => `<${middle}>`);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(text, text), { minLength: 1 }),
    fc.constantFrom(...",;\t|"),
    async (rows, delimiter) => {
      const lines = [["question", "answer"], ...rows].map((row) =>
        row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter),
      );
      expect(pairs(await own(lines.join("\r\n")))).toEqual(rows);
      expect(pairs(await own(jsonLines(rows.map(([question, answer]) => ({ question, answer })))))).toEqual(rows);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 40 });
});
