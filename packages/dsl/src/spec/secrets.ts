const SECRET_WORD =
  /^(KEYS?|TOKENS?|SECRETS?|PASS|PAT|AUTH|AUTHORIZATION|BEARER|COOKIE|CREDENTIALS?|CREDS)$|(PASS(WORDS?|WD|PHRASE)|(API|ACCESS|SECRET|PRIVATE)KEY|(API|ACCESS|AUTH)TOKEN|SECRET)$/;
/** Before `KEY`, `TOKENS` or `PASS`, these words make it a count or a plain name. */
const HARMLESS_BEFORE: Record<string, RegExp> = {
  KEY: /^(SORT|PARTITION|FOREIGN|CACHE|PUBLIC|ROUTING|PROJECT|ISSUE|OBJECT)$/,
  TOKEN: /^(PER|EOS|BOS|PAD|STOP)$/,
  TOKENS: /^(MAX|MIN|NUM|N|TOTAL|INPUT|OUTPUT|PROMPT|COMPLETION|CONTEXT|BUDGET|THINKING|REASONING|NEW|CACHED)$/,
  PASS: /^(MAX|MIN|FIRST|MUST)$/,
};
/** As the last word, these say that the value is about a secret. */
const HARMLESS_LAST =
  /^(LIMIT|COUNT|BUDGET|THRESHOLD|RATE|SIZE|LENGTH|TTL|TIMEOUT|PATH|FILE|DIR|SOCK|URL|URI|ENDPOINT|HOST|PORT|NAME|USER|USERNAME|TYPE|MODE|METHOD|ENABLED|ENV|MINUTE|SECOND|SECONDS)$/;

/** Whether a variable's or header's name marks its value as a key, token, secret or password. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toUpperCase()
    .split(/[^A-Z]+/)
    .filter(Boolean);
  if (HARMLESS_LAST.test(words.at(-1) ?? "")) return false;
  return words.some((word, index) => {
    if (word === "PWD") return index > 0;
    return SECRET_WORD.test(word) && !HARMLESS_BEFORE[word]?.test(words[index - 1] ?? "");
  });
}

const EMBEDDED = {
  password: /:\/\/[^\s/:@]*:([^\s/]+)@/g,
  token: /\bBearer ([\w.~+/=-]{8,})/g,
};

/** The credentials inside a URL, a command-line argument or a block of headers, each with a name for its part. */
export function embeddedSecrets(text: string): [part: string, secret: string][] {
  const found: [string, string][] = [];
  for (const [part, pattern] of Object.entries(EMBEDDED)) {
    for (const [, secret = ""] of text.matchAll(pattern)) found.push([part, secret]);
  }
  for (const [, name = "", secret = ""] of text.matchAll(/(?:^-{0,2}|[?&])(\w[\w-]{0,63})=([^\s&#]+)/g)) {
    if (isSecretName(name)) found.push([name, secret]);
  }
  return found;
}

/** Drops the scheme of an authorization value, since a server that echoes the credential may leave it out. */
export function withoutScheme(credential: string): string {
  return credential.replace(/^(Bearer|Basic|Token) +/i, "");
}
