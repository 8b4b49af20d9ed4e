import type { OAuthSettings } from "@alidade/dsl/spec";
import {
  auth,
  type AuthOptions,
  ClientCredentialsProvider,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  PrivateKeyJwtProvider,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";

import { untilAborted } from "../../concurrency/signals.js";
import { SILENT } from "../handshake.js";
import type { ServerPoolOptions } from "../pool-contract.js";
import { listenForRedirect, type RedirectListener } from "./redirect-listener.js";
import type { Credentials, TokenFile } from "./token-file.js";

/** One way to get tokens. */
export interface Grant {
  tokens(): StoredOAuthTokens | undefined;
  /** Gets new tokens; false when that takes a person and none is at hand. `forceReauthorization` rules out a refresh. */
  renew(request: AuthOptions, signal: AbortSignal): Promise<boolean>;
}

/**
 * Takes the place of the SDK's check when the spec states the issuer. Some multi-tenant services publish metadata under
 * a path that is not their issuer's name, which RFC 8414 forbids; it must still come from the issuer's own host.
 */
function checkIssuer({ issuer }: OAuthSettings, found: OAuthDiscoveryState): void {
  if (issuer === undefined) return;
  const named = found.authorizationServerMetadata?.issuer ?? found.authorizationServerUrl;
  const isSameHost = new URL(found.authorizationServerUrl).origin === new URL(issuer).origin;
  if (!isSameHost || new URL(named).href !== new URL(issuer).href) {
    throw new Error(`\`issuer\` is ${issuer}, but the server uses ${named} at ${found.authorizationServerUrl}`);
  }
}

export function clientCredentialsGrant(settings: OAuthSettings): Grant {
  const { client_id: clientId = "", client_secret: clientSecret = "", private_key: privateKey, scope } = settings;
  const common = { clientId, scope, expectedIssuer: settings.issuer, logger: SILENT };
  const provider = privateKey
    ? new PrivateKeyJwtProvider({ ...common, privateKey, algorithm: settings.algorithm ?? "RS256" })
    : new ClientCredentialsProvider({ ...common, clientSecret });
  Object.assign(provider, { saveDiscoveryState: (found: OAuthDiscoveryState) => checkIssuer(settings, found) });
  return {
    tokens: () => provider.tokens(),
    renew: async (request) => (await auth(provider, request)) === "AUTHORIZED",
  };
}

export function browserGrant(settings: OAuthSettings, file: TokenFile, showUrl: ServerPoolOptions["showUrl"]): Grant {
  let credentials = file.read();

  /** With a listener it is for a new sign-in, and replaces nothing that is stored until that has worked. */
  function createProvider(listener?: RedirectListener): OAuthClientProvider {
    const { client_id, client_secret, issuer } = settings;
    const redirectUrl = listener?.url ?? "http://127.0.0.1/callback";
    // A registration names its redirect's port, so each sign-in registers anew.
    const draft: Credentials = listener ? {} : { client: credentials.client, tokens: credentials.tokens };
    let verifier = "";
    let discovery: OAuthDiscoveryState | undefined;
    return {
      sdkLogger: SILENT,
      redirectUrl,
      clientMetadataUrl: settings.client_metadata_url,
      clientMetadata: {
        client_name: "Alidade",
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
      },
      state: () => listener?.state ?? "",
      clientInformation: () =>
        client_id === undefined ? draft.client : { client_id, client_secret, issuer: issuer ?? draft.client?.issuer },
      saveClientInformation(client) {
        if (client_id !== undefined && client.client_id !== client_id) {
          throw new Error(`the server sends us to ${client.issuer}, where client_id does not belong`);
        }
        // A secret from the spec stays out of the file.
        draft.client = client_id === undefined ? client : { client_id, issuer: client.issuer };
      },
      tokens: () => draft.tokens,
      saveTokens(tokens) {
        draft.tokens = tokens;
        credentials = { ...credentials, ...draft };
        file.update(draft);
      },
      invalidateCredentials(what) {
        if (what === "tokens" || what === "all") draft.tokens = undefined;
      },
      redirectToAuthorization: async (url) => (listener ? await showUrl?.(url.href) : undefined),
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
      saveDiscoveryState(found) {
        checkIssuer(settings, found);
        discovery = found;
      },
      discoveryState: () => discovery,
    };
  }

  async function signIn(request: AuthOptions, signal: AbortSignal): Promise<boolean> {
    const listener = await listenForRedirect(settings.redirect_port ?? 0);
    try {
      const provider = createProvider(listener);
      await auth(provider, request);
      const reply = await untilAborted(listener.reply, signal);
      const authorizationCode = reply.get("code");
      if (!authorizationCode) throw new Error(`the sign-in page answered ${JSON.stringify(reply.get("error"))}`);
      return (
        (await auth(provider, { ...request, authorizationCode, iss: reply.get("iss") ?? undefined })) === "AUTHORIZED"
      );
    } finally {
      listener.close();
    }
  }

  return {
    tokens: () => credentials.tokens,
    async renew(request, signal) {
      const refused = credentials.tokens?.access_token;
      credentials = file.read();
      if (!request.forceReauthorization) {
        // Another process may have refreshed already, and a refresh token often works only once.
        if (credentials.tokens && credentials.tokens.access_token !== refused) return true;
        if (credentials.tokens?.refresh_token && (await auth(createProvider(), request)) === "AUTHORIZED") return true;
      }
      const scope = computeScopeUnion(credentials.wantedScope, request.scope);
      if (showUrl) return signIn({ ...request, scope }, signal);
      if (request.forceReauthorization) file.update({ wantedScope: scope });
      return false;
    },
  };
}
