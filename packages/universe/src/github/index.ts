import type { Contributions } from "@alidade/core";

import { deleteRepository } from "./delete-repository.js";
import { fileOps } from "./file-ops.js";
import { issueOps } from "./issue-ops.js";
import { repositoryOps } from "./repository-ops.js";
import { requireAbsent } from "./require-absent.js";

export const github: Partial<Contributions> = {
  ops: [...repositoryOps, ...fileOps, ...issueOps],
  prepares: [requireAbsent],
  cleanups: [deleteRepository],
};
