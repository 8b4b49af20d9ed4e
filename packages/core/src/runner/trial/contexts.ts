import { plainUse, type Task } from "@alidade/dsl/spec";

import { callTool } from "../../effects/tool-effects.js";
import type { TrialScope } from "../../effects/trial-scope.js";
import type { TrialContext } from "../../plugin/checks-and-actions.js";

/** What a check or an action gets. Only an action's tool calls may write. */
export function trialContext(scope: TrialScope, task: Task, { isLookUp }: { isLookUp: boolean }): TrialContext {
  const { trial, signal } = scope;
  const { id, category, question, directory } = task;
  return {
    signal,
    env: trial.env,
    prepared: trial.prepared,
    task: { id, category, question, directory },
    trialDirectory: trial.directory,
    callTool(server, tool, args) {
      const call = (): ReturnType<typeof callTool> => callTool(scope, plainUse(server), { tool, args, isLookUp });
      return isLookUp ? trial.shared(`check call ${trial.keys.of([server, tool, args])}`, call) : call();
    },
  };
}
