import { EOF, type IToken } from "chevrotain";

import type { Range } from "../diagnostic.js";
import type { ArgumentList } from "./arguments.js";
import { Grammar } from "./grammar.js";
import { depthChange, endOf, tokenize, tokens } from "./lexer.js";
import type { PipelineProblem, Step } from "./syntax.js";

const MAX_PIPELINE_LENGTH = 4000;
const MAX_NESTING = 32;

let grammar: Grammar | undefined;

const rangeOf = (first: IToken, last = first): Range => ({ start: first.startOffset, end: endOf(last) });

function syntaxError(message: string, range: Range): PipelineProblem {
  return { severity: "error", code: "pipeline-syntax", message, range };
}

function parseSegment(segment: IToken[]): Step[] | PipelineProblem {
  const last = segment.at(-1)!;
  let depth = 0;
  for (const token of segment) {
    const { tokenType } = token;
    depth += depthChange(token) + Number(tokenType === tokens.OpenBracket) - Number(tokenType === tokens.CloseBracket);
    if (depth > MAX_NESTING) return syntaxError(`Brackets nest over ${MAX_NESTING} levels deep.`, rangeOf(token));
    if (tokenType === tokens.Arguments && !(token.payload as ArgumentList).closed) {
      return syntaxError("This `(` is never closed. Put quotes around text that has `->` in it.", rangeOf(token));
    }
  }
  grammar ??= new Grammar();
  grammar.input = segment;
  const steps = grammar.segment();
  const [error] = grammar.errors;
  if (!error) return steps;
  if (error.token.tokenType === EOF) return syntaxError("This step is not finished.", rangeOf(segment[0]!, last));
  const { image, tokenType } = error.token;
  const advice = /^["']$/.test(image)
    ? "This quote is never closed."
    : error.name === "NotAllInputParsedException" || tokenType === tokens.Name
      ? "Steps are joined by `->`."
      : "Steps look like `get(name)`, `[0]` or `where(len > 1)`.";
  return syntaxError(`Unexpected \`${image}\`. ${advice}`, rangeOf(error.token));
}

/** Never throws. After a mistake it resumes at the next outermost arrow, so each broken step is reported. */
export function parsePipeline(text: string): { steps: Step[]; problems: PipelineProblem[] } {
  const steps: Step[] = [];
  const problems: PipelineProblem[] = [];
  function add(parsed: Step[] | PipelineProblem): void {
    if (Array.isArray(parsed)) return void steps.push(...parsed);
    problems.push(parsed);
    steps.push({ kind: "invalid", range: parsed.range });
  }
  if (text.length > MAX_PIPELINE_LENGTH) {
    add(syntaxError(`A pipeline may have at most ${MAX_PIPELINE_LENGTH} characters.`, { start: 0, end: text.length }));
    return { steps, problems };
  }

  let segment: IToken[] = [];
  let arrow: IToken | undefined;
  let depth = 0;
  function endSegment(): void {
    if (segment.length) add(parseSegment(segment));
    else if (arrow) add(syntaxError("`->` needs a step on each side.", rangeOf(arrow)));
    segment = [];
  }
  for (const token of tokenize(text)) {
    depth += depthChange(token);
    if (depth > 0 || token.tokenType !== tokens.Arrow) segment.push(token);
    else {
      arrow = token;
      endSegment();
    }
  }
  endSegment();
  return { steps, problems };
}
