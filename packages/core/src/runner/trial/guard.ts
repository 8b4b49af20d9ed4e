import { createContext, Script } from "node:vm";

import type { Extensions } from "@alidade/dsl";

import { once } from "../../effects/models.js";
import { AlidadeError } from "../../errors.js";
import type { CheckContext } from "../../plugin/checks-and-actions.js";
import type { Registry } from "../../plugin/registry.js";

const SYNCHRONOUS_LIMIT_MS = 10_000;

const watchdog = once(() => ({ script: new Script("work()"), context: createContext({}) }));

/** Only the VM's watchdog can stop a loop that never yields. It is no sandbox, and it sees no further than the first `await`. */
function stopIfStuck<T>(name: string, work: () => T): T {
  const { script, context } = watchdog();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: SYNCHRONOUS_LIMIT_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new AlidadeError(
      "check-timeout",
      `\`${name}\` ran for ${SYNCHRONOUS_LIMIT_MS / 1000} s without yielding, and was stopped.`,
    );
  } finally {
    context.work = undefined;
  }
}

const guarded = new WeakMap<Registry, Extensions<CheckContext>>();

/** The plugins' functions and ops, unable to hang the run. */
export function guardedExtensions(registry: Registry): Extensions<CheckContext> {
  const { functions, ops } = registry.catalog;
  const extensions =
    guarded.get(registry) ??
    ({
      functions: functions.map((step) => ({
        ...step,
        run: (...args) => stopIfStuck(step.name, () => step.run(...args)),
      })),
      ops: ops.map((op) => ({ ...op, run: (...args) => stopIfStuck(op.name, () => op.run(...args)) })),
    } satisfies Extensions<CheckContext>);
  guarded.set(registry, extensions);
  return extensions;
}
