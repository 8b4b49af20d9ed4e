import type { Variables } from "../environment.js";

/** What a program needs to run, find its files and reach the network. docs/servers.md lists these. */
const INHERITED = new Set(
  `HOME LOGNAME PATH SHELL TERM USER TMPDIR TZ LANG LC_ALL LC_CTYPE
   HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
   SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
   APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES
   SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`.split(/\s+/),
);

/** Names match in any case: Windows has `Path`, and proxy variables are often in lower case. */
export function baseEnvironment(variables: Variables): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(variables)) {
    if (value && INHERITED.has(name.toUpperCase())) env[name] = value;
  }
  return env;
}
