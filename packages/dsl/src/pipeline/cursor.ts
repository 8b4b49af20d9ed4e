import type { Range } from "../diagnostic.js";
import { type Type, types } from "../type.js";
import type { ArgumentList } from "./arguments.js";
import { type PipelineOptions, planPipeline } from "./compile.js";
import { depthChange, endOf, tokenize, tokens } from "./lexer.js";

export interface Cursor {
  /** The type that flows into the step at the offset. */
  input: Type;
  many: boolean;
  /** The name of the step whose arguments the offset is in, as in `get(na`. Absent where a step's name goes. */
  argumentOf?: string;
  /** What has been typed of the name or argument, up to the offset. */
  typed: Range;
}

/** What an editor needs to complete a pipeline at `offset`. Only the text before it is read, so it may be unfinished. */
export function inspectPipeline(text: string, offset: number, options: PipelineOptions = {}): Cursor {
  const before = tokenize(text.slice(0, offset));
  const list = before.at(-1)?.payload as ArgumentList | undefined;
  const open = list && !list.closed ? before.pop() : undefined;
  const last = before.at(-1);
  const name = last && (open || (endOf(last) === offset && /^[a-z_]/i.test(last.image))) ? before.pop() : undefined;
  const start = name?.startOffset ?? offset;

  // A stand-in step at the cursor, with all parentheses closed, makes the text parse.
  const previous = before.at(-1);
  const followsStep = previous && [tokens.Name, tokens.Arguments, tokens.CloseBracket].includes(previous.tokenType);
  const lead = text.slice(0, start) + (followsStep || previous?.image === ")" ? "->" : "");
  const depth = before.reduce((total, token) => total + depthChange(token), 0);
  let flow = { input: types.unknown, many: false };
  planPipeline(`${lead}raw${")".repeat(depth)}`, {
    ...options,
    onStep(step, input, many) {
      if (step.range.start === lead.length) flow = { input, many };
    },
  });
  const typedFrom = open ? (list!.args.at(-1)?.range.start ?? offset) : start;
  return { ...flow, ...(open && { argumentOf: name!.image }), typed: { start: typedFrom, end: offset } };
}
