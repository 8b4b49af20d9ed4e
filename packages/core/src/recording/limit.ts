/** The limit that gave a trial this `stop`, if one did. */
export function limitBehind(
  stop: string,
  limits: { timeLimit?: number | undefined; tokenLimit?: number | undefined },
): number | undefined {
  return stop === "time-limit" ? limits.timeLimit : stop === "token-limit" ? limits.tokenLimit : undefined;
}
