import { readFile } from "node:fs/promises";

import { AlidadeError, messageOf, z } from "@alidade/core";
import { JWT, type OAuth2Client, UserRefreshClient } from "google-auth-library";

import { type Network, outage } from "../../shared/http.js";

const SCOPES = ["https://www.googleapis.com/auth/spreadsheets", "https://www.googleapis.com/auth/drive"];

const token_uri = z.url().default("https://oauth2.googleapis.com/token");
const keyFile = z.union([
  z.object({ client_email: z.string(), private_key: z.string(), token_uri }),
  z.object({ client_id: z.string(), client_secret: z.string(), refresh_token: z.string(), token_uri }),
]);

function refused(problem: string): AlidadeError {
  return new AlidadeError("bad-key", `GOOGLE_SERVICE_ACCOUNT_PATH ${problem}`, { fatal: true, invalidInput: true });
}

/** No message quotes the file, which holds a secret. */
async function readKey(path: string): Promise<z.infer<typeof keyFile>> {
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw refused(`must be the path of a key file, and what it names cannot be read (${error.code}).`);
  });
  try {
    return keyFile.parse(JSON.parse(text.trim()));
  } catch {
    throw refused(`names ${path}, which is neither a service account's JSON key nor a user's token.json.`);
  }
}

/** A client that keeps its access token until it expires. */
export async function signIn({ env, fetch }: Pick<Network, "env" | "fetch">): Promise<OAuth2Client> {
  const key = await readKey(env.GOOGLE_SERVICE_ACCOUNT_PATH ?? "");
  // The library asks only for tokens, and ignores the address that the key file gives for them.
  const fetchImplementation: typeof fetch = (_, init) => fetch(key.token_uri, init);
  const transporterOptions = { fetchImplementation, timeout: 30_000 };
  if ("private_key" in key) {
    return new JWT({ email: key.client_email, key: key.private_key, scopes: SCOPES, transporterOptions });
  }
  const { client_id: clientId, client_secret: clientSecret, refresh_token: refreshToken } = key;
  return new UserRefreshClient({ clientId, clientSecret, refreshToken, transporterOptions });
}

export async function accessToken(client: OAuth2Client): Promise<string> {
  try {
    return (await client.getAccessToken()).token ?? "";
  } catch (error) {
    const { status, config } = error as { status?: number; config?: unknown };
    // Without `config`, no request was made: the key could not sign one.
    if (!config || status === 400 || status === 401)
      throw refused(`names a key that does not work: ${messageOf(error)}`);
    throw outage({ name: "Google's sign-in" }, `failed: ${messageOf(error)}`);
  }
}
