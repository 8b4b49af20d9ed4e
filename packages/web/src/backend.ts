import { createRuntime, learnSecrets, Redactor, type Runtime, type RuntimeOptions, type Store } from "@alidade/core";

import { Compiler } from "./compiler.js";
import { Accounts } from "./data/accounts.js";
import { Files } from "./data/files.js";
import { Projects } from "./data/projects.js";
import { ServedRuns } from "./data/served-runs.js";
import { openTables } from "./data/tables.js";
import { LIMITS, type Limits } from "./limits.js";
import { Chats } from "./live/chats.js";
import { watchLocks } from "./live/locks.js";
import { LiveRuns } from "./live/runs.js";
import { Summaries } from "./live/summaries.js";
import { Policy, type PolicySettings } from "./policy/policy.js";

export interface BackendOptions extends RuntimeOptions {
  /** What a non-admin's spec may use: a policy file's path, or its settings. By default, scripted models alone. */
  policy?: string | PolicySettings | undefined;
  /** `server_list.json` or `mcpServers` files, whose servers specs can name. */
  servers?: readonly string[] | undefined;
  limits?: Partial<Limits> | undefined;
  /** Told of each fault that no reply explains. */
  onError?: ((error: unknown) => void) | undefined;
}

/** All that handlers work with. */
export interface Backend {
  cwd: string;
  /** A runtime for one run, which shares the store and the locks with all others. Close it afterwards. */
  runtimeIn: (cwd: string) => Runtime;
  store: Store;
  /** Knows the secrets of the server's environment. */
  redactor: Redactor;
  policy: Policy;
  limits: Limits;
  compiler: Compiler;
  accounts: Accounts;
  projects: Projects;
  files: Files;
  served: ServedRuns;
  runs: LiveRuns;
  chats: Chats;
  summaries: Summaries;
  onError: (error: unknown) => void;
  close: () => Promise<void>;
}

export async function openBackend(options: BackendOptions): Promise<Backend> {
  const runtime = createRuntime(options);
  try {
    return await wire(runtime, options);
  } catch (error) {
    await runtime.close();
    throw error;
  }
}

async function wire(runtime: Runtime, options: BackendOptions): Promise<Backend> {
  const { policy: given = {}, onError = () => undefined } = options;
  const { environment, coordination } = await runtime.services();
  const { cwd, variables } = environment;
  const policy = typeof given === "string" ? Policy.read(given, cwd) : new Policy(given, cwd);
  const compiler = await Compiler.create(runtime, policy, options.servers);
  const limits = { ...LIMITS, ...options.limits };
  const redactor = new Redactor();
  learnSecrets(redactor, variables, () => false);

  const store = await runtime.store();
  const database = await openTables(store);
  const served = new ServedRuns(database);
  const runs = new LiveRuns(served, limits, onError);
  const chats: Chats = new Chats((held) => runtimeIn(cwd, held), limits, onError);
  const runtimeIn = (folder: string, held?: Set<string>): Runtime =>
    createRuntime({
      ...options,
      cwd: folder,
      store,
      configure(container) {
        options.configure?.(container);
        container.rebind("coordination").toConstantValue(watchLocks(coordination, (key) => chats.giveWay(key), held));
      },
    });
  return {
    cwd,
    runtimeIn,
    store,
    redactor,
    policy,
    limits,
    compiler,
    accounts: await Accounts.open(store),
    projects: new Projects(database),
    files: new Files(database, limits),
    served,
    runs,
    chats,
    summaries: new Summaries(store),
    onError,
    async close() {
      await Promise.all([runs.close(), chats.closeAll()]);
      await runtime.close();
    },
  };
}
