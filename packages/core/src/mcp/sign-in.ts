import { invalidServer, targetOf } from "./launch.js";
import type { ServerPlan, ServerPoolOptions, ServerProfile } from "./pool-contract.js";
import { createServerPool } from "./pool.js";

export interface SignInOptions extends ServerPoolOptions {
  showUrl: (url: string) => void | Promise<void>;
  signal?: AbortSignal | undefined;
}

/** Signs in to a remote server through a browser, stores the tokens for later runs, and shows that they work. */
export async function signIn(plan: ServerPlan, options: SignInOptions): Promise<ServerProfile> {
  const { signal = new AbortController().signal, showUrl, ...poolOptions } = options;
  const target = targetOf(plan, { directory: () => plan.directory, variables: () => plan.env });
  if (!("url" in target)) throw invalidServer(plan.name, "runs on this machine, so there is nothing to sign in to.");

  const { signInAfresh } = await import("./remote/index.js");
  await signInAfresh(plan.name, target, { ...poolOptions, showUrl }, signal);
  const handle = await createServerPool(poolOptions).start({ ...plan, hasActions: false }, { signal, notice() {} });
  await handle.close();
  return handle.profile!;
}
