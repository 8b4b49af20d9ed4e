import { AlidadeError, definePrepare, z } from "@alidade/core";
import type { Needs, Task } from "@alidade/dsl/spec";

import { RETRY_DEFAULTS, withAttempts } from "../shared/action-retries.js";
import { findRepository, NEEDS_TOKEN, type RepositoryName } from "./api.js";
import { deleteRepository } from "./delete-repository.js";
import { lockOn, repositoryKeys } from "./operands.js";

export const requireAbsent = definePrepare({
  name: "github.require_absent",
  description:
    "Refuses to start while a repository that the agent must create exists. The checks ask for it themselves.",
  args: z.strictObject(repositoryKeys),
  needs: NEEDS_TOKEN,
  async run(name, context) {
    const found = await withAttempts(context, RETRY_DEFAULTS, (network) => findRepository(network, name));
    if (!found) return undefined;
    const message = `The agent must create ${found.full_name}, which is already there. Rename or delete it, then resume.`;
    throw new AlidadeError("already-there", message);
  },
});

/**
 * In a task that deletes what it creates, these repositories are the agent's to make. One that is already there would be
 * written to, and then graded as the agent's work.
 */
export function needsToCreate(names: RepositoryName[], { cleanups }: Pick<Task, "cleanups">): Needs {
  const absent = cleanups.some(({ name }) => name === deleteRepository.name) ? names : [];
  const prepares = absent.map(({ owner, repo }) => ({ name: requireAbsent.name, args: { owner, repo } }));
  return { ...NEEDS_TOKEN, locks: names.map(lockOn), prepares };
}
