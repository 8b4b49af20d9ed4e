export const ExitStatus = {
  done: 0,
  /** Below `--min-pass`, a regression, or a question that got no answer. */
  fellShort: 1,
  /** Nothing was spent. */
  invalidInput: 2,
  /** Some trial errored, or the work stopped early. */
  errored: 3,
  interrupted: 130,
} as const;
