import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir, totalmem } from "node:os";
import { join } from "node:path";

import type { Isolation } from "@alidade/dsl/spec";

import { untilAborted } from "../concurrency/signals.js";
import { isAlidadeError } from "../errors.js";
import type { Notice } from "./connection.js";
import { Connector } from "./connector.js";
import { hashOfJson } from "../hash.js";
import { invalidServer, launchOf, lockKeyOf, targetOf, usesTrialDirectory } from "./launch.js";
import { Link } from "./link.js";
import type { ServerHandle, ServerPlan, ServerPool, ServerPoolOptions, ServerProfile } from "./pool-contract.js";
import { Sessions } from "./sessions.js";

const MEMORY_PER_PROCESS = 512 * 2 ** 20;

interface Inspection {
  link: Link;
  profile: ServerProfile;
}

export function createServerPool(options: ServerPoolOptions): ServerPool {
  return {
    async start(plan, { signal, notice }): Promise<ServerHandle> {
      const connector = new Connector(plan, options, notice);
      const needsFolder = usesTrialDirectory(plan);
      const stated = statedIsolation(plan, needsFolder);
      await probe(plan, options, signal);
      const inspection = await (needsFolder
        ? inspectInEmptyFolder(plan, connector, signal, notice)
        : inspect(plan, connector, signal, plan.directory));
      const isolation = stated ?? (isReadOnly(plan, inspection?.profile) ? "shared" : "exclusive");

      // An `exclusive` server may read outside state as it starts, so only one started under the lock is fresh.
      const isReusable = isolation === "shared" || (isolation === "trial" && !needsFolder && !plan.hasActions);
      if (!isReusable) await inspection?.link.close();
      const profile = inspection?.profile;
      const sessions = new Sessions(plan, connector, isolation, profile, isReusable ? inspection?.link : undefined);
      return {
        isolation,
        inferred: stated === undefined && isolation === "exclusive",
        lockKey: lockKeyOf(plan),
        profile,
        maxTrials:
          isolation === "trial" && launchOf(plan)?.transport === "stdio"
            ? processesThatFit()
            : plan.definition?.maxTrials,
        open: (trial) => sessions.open(trial),
        close: () => sessions.close(),
      };
    },
  };
}

/** The isolation that is known before the server has listed its tools. */
function statedIsolation(plan: ServerPlan, needsFolder: boolean): Isolation | undefined {
  const declared = plan.declaration?.isolation;
  if (declared === "shared" && needsFolder) {
    throw invalidServer(plan.name, "cannot be `shared`: it uses {{trial.dir}}, which differs for each trial.");
  }
  // What a preset says of its own launch does not hold for whatever runs behind a gateway.
  const preset = plan.gateway === undefined ? plan.definition?.isolation : undefined;
  if (needsFolder) return declared ?? (preset === "exclusive" ? preset : "trial");
  return declared ?? preset ?? (launchOf(plan) ? undefined : "shared");
}

async function probe(plan: ServerPlan, { fetch }: ServerPoolOptions, signal: AbortSignal): Promise<void> {
  if (!plan.definition?.probe || plan.gateway !== undefined) return;
  const target = targetOf(plan, { directory: () => plan.directory, variables: () => plan.env });
  await plan.definition.probe({ env: { ...plan.env, ...("env" in target ? target.env : {}) }, fetch, signal });
}

function isReadOnly({ hasActions, exposedTools }: ServerPlan, profile: ServerProfile | undefined): boolean {
  if (hasActions || !profile) return false;
  return profile.tools.every(({ name, readOnly }) => readOnly || exposedTools?.includes(name) === false);
}

/** Resolves to nothing when the server needs a variable that a prepare action may yet set. */
async function inspect(
  plan: ServerPlan,
  connector: Connector,
  signal: AbortSignal,
  folder: string,
): Promise<Inspection | undefined> {
  let link: Link | undefined;
  try {
    link = new Link(connector, targetOf(plan, { directory: () => folder, variables: () => plan.env }));
    const connection = await untilAborted(link.connect(), signal);
    const tools = await untilAborted(connection.listTools(), signal);
    const toolsHash = hashOfJson(tools.toSorted((a, b) => (a.name < b.name ? -1 : 1)));
    return { link, profile: { version: connection.version, protocol: connection.protocol, tools, toolsHash } };
  } catch (error) {
    await link?.close();
    if (plan.hasActions && isAlidadeError(error) && error.code === "variable-unset") return undefined;
    throw error;
  }
}

async function inspectInEmptyFolder(
  plan: ServerPlan,
  connector: Connector,
  signal: AbortSignal,
  notice: Notice,
): Promise<Inspection | undefined> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "alidade-inspect-")));
  try {
    const inspection = await inspect(plan, connector, signal, folder);
    await inspection?.link.close();
    return inspection;
  } catch (error) {
    if (!plan.hasActions || !isAlidadeError(error) || error.code !== "server-failed") throw error;
    notice("server-unchecked", `${error.message}\nEach trial will try again, once its folder is prepared.`);
    return undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function processesThatFit(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(2, Math.min(64, Math.floor(memory / MEMORY_PER_PROCESS)));
}
