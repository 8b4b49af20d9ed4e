/** Environment variables. An empty value counts as unset. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** Where a runtime stands. Nothing else reads `process.env` or the working directory. */
export interface Environment {
  cwd: string;
  /** The process's variables over those of `.env` in `cwd`. */
  variables: Variables;
}
