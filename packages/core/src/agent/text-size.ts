const BYTES_PER_TOKEN = 4;

/** How far a cut moves to avoid splitting a word. It exceeds most credentials, half of which would escape redaction. */
const LONGEST_WORD = 256;
const WORD_CHARACTER = /[\w+/=.~\uD800-\uDBFF-]/;
const LOW_SURROGATE = /[\uDC00-\uDFFF]/;

/** A rough count that needs no tokenizer. Counting bytes keeps it near the mark for other scripts too. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The nearest place at or before `at`, and after `floor`, where the text can be cut cleanly. */
export function cutPoint(text: string, at: number, floor = 0): number {
  if (at >= text.length) return text.length;
  if (at <= floor) return floor;
  for (let point = at; point > Math.max(floor, at - LONGEST_WORD); point--) {
    if (!WORD_CHARACTER.test(text.charAt(point - 1))) return point;
  }
  return LOW_SURROGATE.test(text.charAt(at)) ? at - 1 : at;
}

/** Where a piece of at most `tokens` that begins at `start` ends. */
export function pieceEnd(text: string, start: number, tokens: number): number {
  const bytes = Math.floor(tokens * BYTES_PER_TOKEN);
  const { read } = new TextEncoder().encodeInto(text.slice(start, start + bytes), new Uint8Array(bytes));
  return cutPoint(text, start + read, start);
}

export function splitByTokens(text: string, tokens: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = pieceEnd(text, start, tokens);
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}

/** The start of the text, with an ellipsis when there is more. */
export function clip(text: string, tokens: number): string {
  const end = pieceEnd(text, 0, tokens);
  return end < text.length ? `${text.slice(0, end)}…` : text;
}
