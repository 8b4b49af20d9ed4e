const NEWLINE = 0x0a;

/** Splits a byte stream into lines. It looks at each byte once and joins a line once, however many chunks it spans. */
export class LineReader {
  private parts: Buffer[] = [];
  /** The bytes held of a line that has not ended. */
  size = 0;

  constructor(private readonly onLine: (line: string) => void) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      const line =
        this.size === 0
          ? chunk.toString("utf8", start, end)
          : Buffer.concat([...this.parts, chunk.subarray(start, end)]).toString();
      this.parts = [];
      this.size = 0;
      start = end + 1;
      this.onLine(line);
    }
    if (start < chunk.length) {
      this.parts.push(chunk.subarray(start));
      this.size += chunk.length - start;
    }
  }
}
