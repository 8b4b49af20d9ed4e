const MEGABYTE = 1024 * 1024;

/** Far above real use. Input past one of these is refused before any work grows with it. */
export const LIMITS = {
  yamlBytes: 8 * MEGABYTE,
  fileBytes: 64 * MEGABYTE,
  specDocuments: 10_000,
  /** Lists and mappings inside one another; also agents and workflows that name one another. */
  nesting: 100,
  /** What the aliases of one YAML file may add to it. */
  aliasedValues: 500_000,
  aliasedCharacters: 32 * MEGABYTE,
  /** For one spec with its tasks. */
  errors: 5000,
} as const;

export function tooLargeMessage(limit: number): string {
  return `This file is larger than the limit of ${limit / MEGABYTE} MB. Split it into several files.`;
}

export const TOO_DEEP_MESSAGE = `Values are nested deeper than the limit of ${LIMITS.nesting} levels.`;
