import { z } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import { fullName, NEEDS_TOKEN, type RepositoryName } from "./api.js";

export const repositoryKeys = {
  owner: z.string().min(1).describe("The account that holds the repository."),
  repo: z.string().min(1).describe("The repository's name."),
};

export const pathKeys = {
  path: z.string().min(1).describe("The file's path in the repository."),
  branch: z.string().default("").describe("The branch; the default branch when empty."),
};

export const fileName = z.object({ ...repositoryKeys, ...pathKeys });

export const issueState = z.enum(["open", "closed", "all"]).default("open").describe("Which issues count.");

export const lockOn = (name: RepositoryName): string => `github:${fullName(name).toLowerCase()}`;

/** Trials that are graded on one repository never overlap, whatever the `github` server's isolation. */
export function needsRepository(name: RepositoryName): Needs {
  return { ...NEEDS_TOKEN, locks: [lockOn(name)] };
}
