/** The start of another program's words, on one line. It ends between words: half of a secret would escape redaction. */
export function excerpt(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > length ? `${line.slice(0, length).replace(/[^\s"]*$/, "")}…` : line;
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
