import { computeScopeUnion, extractWWWAuthenticateParams, IssuerMismatchError } from "@modelcontextprotocol/client";

import { AlidadeError, messageOf } from "../../errors.js";
import { whyUnreachable } from "../../network/failures.js";
import { invalidServer, type RemoteLaunch } from "../launch.js";
import type { ServerPoolOptions } from "../pool-contract.js";
import { browserGrant, clientCredentialsGrant, type Grant } from "./grants.js";
import { basicCredentials } from "./remote-wire.js";
import { TokenFile } from "./token-file.js";

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

const NEVER = new AbortController().signal;

/**
 * A `fetch` for one server that sends its token and answers a challenge with the SDK's OAuth flow. All sessions share
 * it, so that an expired token is renewed once, not once for each trial.
 */
export function authorizedFetch(name: string, launch: RemoteLaunch, options: ServerPoolOptions): typeof fetch {
  const authorization = new Authorization(name, launch, options);
  return (url, init) => authorization.fetch(url, init);
}

/** Signs in whether or not stored tokens still work, so that a user can change accounts or widen scopes. */
export async function signInAfresh(
  name: string,
  launch: RemoteLaunch,
  options: ServerPoolOptions,
  signal: AbortSignal,
): Promise<void> {
  if (hasOwnCredentials(launch)) throw invalidServer(name, "has credentials in its config, so it needs no sign-in.");
  const authorization = new Authorization(name, launch, options);
  await authorization.renew({ ...(await authorization.askForChallenge(signal)), error: "insufficient_scope" }, signal);
}

function hasOwnCredentials({ url, headers, oauth }: RemoteLaunch): boolean {
  return !oauth && (new Headers(headers).has("authorization") || new URL(url).password !== "");
}

class Authorization {
  private readonly grant: Grant | undefined;
  private renewal: Promise<void> | undefined;
  private scope: string | undefined;
  private reportedToken: string | undefined;

  constructor(
    private readonly name: string,
    private readonly launch: RemoteLaunch,
    private readonly options: ServerPoolOptions,
  ) {
    const settings = launch.oauth ?? { grant: "browser" };
    this.scope = settings.scope;
    const credentials = basicCredentials(launch);
    if (credentials) options.onSecret?.(`${name}.basic`, credentials);
    if (settings.grant === "client_credentials") {
      if (!settings.client_id || !(settings.client_secret ?? settings.private_key)) {
        throw invalidServer(name, "needs `client_id`, and `client_secret` or `private_key`, for client credentials.");
      }
      this.grant = clientCredentialsGrant(settings);
    } else if (!hasOwnCredentials(launch)) {
      this.grant = browserGrant(settings, new TokenFile(options.cwd, launch.url, settings.client_id), options.showUrl);
    }
  }

  async fetch(url: string | URL | Request, init: RequestInit | undefined): Promise<Response> {
    const answered = new Set<number>();
    for (;;) {
      const token = this.token();
      const headers = new Headers(init?.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      const response = await this.options.fetch(url, { ...init, headers });
      const { status } = response;
      if ((status !== 401 && status !== 403) || init?.method === "DELETE") return response;
      const challenge = extractWWWAuthenticateParams(response);
      if (status === 403 && challenge.error !== "insufficient_scope") return response;

      await response.body?.cancel();
      if (!this.grant || answered.has(status)) throw this.refused(`refused our credentials (HTTP ${status}).`);
      answered.add(status);
      if (token === this.token()) await this.renew(challenge, init?.signal ?? NEVER);
    }
  }

  renew(challenge: Challenge, signal: AbortSignal): Promise<void> {
    return (this.renewal ??= this.renewNow(challenge, signal).finally(() => (this.renewal = undefined)));
  }

  /** An unauthorised request, whose refusal says where and for which scopes to sign in. */
  async askForChallenge(signal: AbortSignal): Promise<Challenge> {
    const { url, transport } = this.launch;
    const headers = new Headers(this.launch.headers);
    headers.set("accept", "application/json, text/event-stream");
    headers.set("content-type", "application/json");
    const ping = { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }) };
    try {
      const response = await this.options.fetch(url, {
        headers,
        signal,
        redirect: "manual",
        ...(transport === "http" && ping),
      });
      await response.body?.cancel();
      return extractWWWAuthenticateParams(response);
    } catch (cause) {
      signal.throwIfAborted();
      const reason = whyUnreachable(cause);
      throw new AlidadeError("server-failed", `Server "${this.name}" could not be reached: ${reason}`, { cause });
    }
  }

  private async renewNow({ resourceMetadataUrl, scope, error }: Challenge, signal: AbortSignal): Promise<void> {
    const needsMore = error === "insufficient_scope";
    this.scope = computeScopeUnion(this.scope, needsMore ? this.grant?.tokens()?.scope : undefined, scope);
    const request = {
      serverUrl: this.launch.url,
      resourceMetadataUrl,
      scope: this.scope,
      forceReauthorization: needsMore,
      skipIssuerMetadataValidation: this.launch.oauth?.issuer !== undefined,
      fetchFn: this.options.fetch,
    };
    const isAuthorized = await this.grant?.renew(request, signal).catch((cause: unknown) => {
      signal.throwIfAborted();
      const isUnknownIssuer = cause instanceof IssuerMismatchError && cause.kind === "metadata";
      const advice = isUnknownIssuer ? ". If you trust the issuer that it names, state it as `oauth.issuer`." : "";
      // An authorization server that cannot be reached may be back for the next trial; one that says no will not.
      throw this.refused(`could not authorize us: ${messageOf(cause)}${advice}`, !(cause instanceof TypeError), cause);
    });
    if (isAuthorized) return;
    const other = this.launch.oauth ? "" : ", or give it a token in `headers`";
    const what = needsMore ? `needs the further scope "${scope}"` : "needs a sign-in (HTTP 401)";
    throw this.refused(`${what}. Run \`alidade login\` for it${other}.`);
  }

  private token(): string | undefined {
    const tokens = this.grant?.tokens();
    if (tokens && tokens.access_token !== this.reportedToken) {
      this.reportedToken = tokens.access_token;
      this.options.onSecret?.(`${this.name}.access_token`, tokens.access_token);
      if (tokens.refresh_token) this.options.onSecret?.(`${this.name}.refresh_token`, tokens.refresh_token);
    }
    return tokens?.access_token;
  }

  private refused(problem: string, fatal = true, cause?: unknown): AlidadeError {
    return new AlidadeError("server-unauthorized", `Server "${this.name}" ${problem}`, { fatal, cause });
  }
}
