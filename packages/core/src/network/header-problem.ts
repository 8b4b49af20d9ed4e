/** Why one of these headers cannot be sent. It never quotes a value, which may be a secret. */
export function headerProblem(headers: Record<string, string> = {}): string | undefined {
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return `${JSON.stringify(name)} is not a header's name.`;
    if (/[^\t -~\x80-\xff]/.test(value.trim()))
      return `The value of ${name} holds a line break or a character that HTTP cannot send.`;
  }
  return undefined;
}
