import { AlidadeError, type ErrorDetails, messageOf, retryAfterOf } from "@alidade/core";
import { isRecord } from "@alidade/dsl";

import type { Endpoint } from "../endpoint.js";

/** What a service said in place of a reply. The SDKs' own errors have these fields too. */
export class ServiceError extends Error {
  constructor(
    readonly error: unknown,
    readonly status?: number,
    readonly headers?: Headers,
  ) {
    super("The service answered with an error.");
  }
}

export const cutStream = (): Error => new Error("the stream ended before the reply was complete");

/** Parses a buffered reply. Gateways also send errors under status 200. */
export async function readJsonReply(
  response: Response,
  parse: (text: string) => unknown = JSON.parse,
): Promise<unknown> {
  const text = await response.text();
  const body = parseOrKeep(text, parse);
  if (response.ok && isRecord(body) && !body.error) return body;
  throw new ServiceError(body, response.status, response.headers);
}

function parseOrKeep(text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch {
    return text;
  }
}

const LONGEST_QUOTE = 600;

const WEB_PAGE = /^\s*<(?:!doctype html|html)/i;
const CONTEXT_OVERFLOW =
  /context[ _-]?(?:length|window|size|limit)|model token limit|reduce the length of the messages|maximum (?:prompt|model) length|(?:prompt|input) is too long|input token count.*exceeds|request_too_large/i;
const SPENT_QUOTA =
  /insufficient[_ ](?:quota|balance|credits)|credit balance|billing_(?:error|hard_limit|not_active)|budget.{0,20}exceeded|(?:usage|spending) limit/i;
/** Only under 429: other refusals may quote a question that holds these words. */
const SPENT_FOR_TODAY = /per[ _-]?day|daily (?:quota|limit)/i;
const BAD_KEY = /API_KEY_INVALID|(?:incorrect|invalid)[ _](?:x-)?api[ _-]key|api key (?:not valid|expired)/i;
const UNKNOWN_MODEL = /model_not_found|(?:invalid|unknown|not a valid) model|model\b.{0,80}(?:not exist|not found)/i;
const BAD_SETTING = /\b(?:temperature|top_p|max_(?:\w+_)?tokens|reasoning[._]effort|budget_tokens|thinking\.type)\b/;
const FILTERED = /content_filter|content_policy|bio_policy|invalid_prompt|flagged/;

/** An error inside a stream has a name in place of a status. */
const STATUS_BY_NAME: [RegExp, number][] = [
  [/rate_limit|RESOURCE_EXHAUSTED/, 429],
  [/authentication_error/, 401],
  [/invalid_request|invalid_prompt|context_length|bio_policy|data_residency|"code":"\w*image/, 400],
];

/** Says what went wrong, what to do, and whether to try again. */
export function classify(cause: unknown, endpoint: Endpoint, model: string): AlidadeError {
  const { host } = new URL(endpoint.url);
  const { status: given, headers, error } = cause as Partial<ServiceError>;
  if (given === undefined && error === undefined) return connectionFailure(cause, host);

  const body = error ?? messageOf(cause);
  const whole = typeof body === "string" ? body : JSON.stringify(body);
  // A wrong address may give a vendor's web page, whose talk of context lengths and limits is not about this request.
  const text = WEB_PAGE.test(whole) ? "" : whole;
  const status = given && given >= 300 ? given : impliedStatus(body, text);
  const said = shorten(redact(explanationIn(body) ?? whole, endpoint.key));
  const fail = (code: string, summary: string, details: ErrorDetails): AlidadeError =>
    new AlidadeError(code, `${summary} ${host} said${given ? ` (HTTP ${given})` : ""}: ${said || "nothing"}`, details);

  const isSpent = (status < 500 && SPENT_QUOTA.test(text)) || (status === 429 && SPENT_FOR_TODAY.test(text));
  if (isSpent || status === 402 || text.includes("insufficient_quota")) {
    return fail("quota-spent", "The account's quota or credit is spent. Add more or wait, then resume.", {
      fatal: true,
    });
  }
  if (status === 429 && /request too large/i.test(text)) {
    return fail("bad-request", "One request is larger than the account's rate limit allows.", {});
  }
  if (status === 429) {
    const retryAfterMs = retryDelay(headers, text);
    return fail("rate-limited", "The rate limit was reached.", { retryable: true, retryAfterMs });
  }
  if (CONTEXT_OVERFLOW.test(text) || status === 413) {
    return fail("context-limit", `The conversation is too long for ${model}.`, { stop: "context-limit" });
  }
  if (status < 500 && FILTERED.test(text)) return fail("refusal", "The request was filtered.", { stop: "refusal" });
  if (status === 401 || BAD_KEY.test(text)) return fail("bad-key", keyAdvice(endpoint), { fatal: true });
  if (status === 403) return fail("bad-key", `Access to ${model} is denied. ${keyAdvice(endpoint)}`, { fatal: true });
  if (status === 404 || status === 405 || (status < 500 && UNKNOWN_MODEL.test(text))) {
    const advice = `The model \`${model}\` was not found at ${endpoint.url}. Check \`model_name\` and the base URL.`;
    return fail("unknown-model", advice, { fatal: true });
  }
  if (status >= 500 || status === 408 || status === 409 || headers?.get("x-should-retry") === "true") {
    const summary =
      given === 200 && typeof body === "string" ? "The reply is not JSON; check the base URL." : "The service failed.";
    return fail("unavailable", summary, { retryable: true, retryAfterMs: retryDelay(headers, text) });
  }
  const setting = BAD_SETTING.exec(said)?.[0];
  return setting
    ? fail("bad-setting", `${model} refuses this \`${setting}\`. Change or remove it in the llm's config.`, {
        fatal: true,
      })
    : fail("bad-request", "The request was refused.", {});
}

function impliedStatus(body: unknown, text: string): number {
  const code = isRecord(body) ? Number((isRecord(body.error) ? body.error : body).code) : NaN;
  return code >= 400 && code < 600 ? code : (STATUS_BY_NAME.find(([name]) => name.test(text))?.[1] ?? 500);
}

function explanationIn(body: unknown): string | undefined {
  if (typeof body === "string") return body;
  if (Array.isArray(body)) return explanationIn(body[0]);
  if (!isRecord(body)) return undefined;
  // OpenRouter keeps what its own provider said in `metadata.raw`.
  return explanationIn(
    body.error ?? (isRecord(body.metadata) ? body.metadata.raw : null) ?? body.message ?? body.detail,
  );
}

/** Cuts between words: half of a secret would escape redaction. */
function shorten(text: string): string {
  if (text.length <= LONGEST_QUOTE) return text.trim();
  return `${text.slice(0, LONGEST_QUOTE).replace(/[!-~]*$/, "")}…`;
}

function redact(text: string, key: string | undefined): string {
  return key && key.length >= 8 ? text.replaceAll(key, "[key]") : text;
}

function keyAdvice({ key, keySource, service }: Endpoint): string {
  return key
    ? `Check the key in ${keySource}.`
    : `No key was sent. Set \`api_key\` in the llm's config, such as "{{${service.keyVariables[0]}}}".`;
}

/** In milliseconds, from `retry-after-ms`, `Retry-After` as seconds or a date, or Gemini's `retryDelay`. */
function retryDelay(headers: Headers | undefined, text: string): number | undefined {
  const delay = [
    parseFloat(headers?.get("retry-after-ms") ?? ""),
    retryAfterOf(headers),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.ceil(delay));
}

function connectionFailure(cause: unknown, host: string): AlidadeError {
  let root = cause;
  while (root instanceof Error && root.cause) root = root.cause;
  // OpenSSL's own message is mostly addresses and source lines; its `reason` is the readable part.
  const { code = "", reason: brief } = (root ?? {}) as { code?: string; reason?: string };
  const reason = `The request to ${host} failed: ${brief || messageOf(root) || code}.`;
  if (/\bproxy\b.*(?:\(407\)|not a URL)/i.test(reason)) {
    const advice = "Check the address and password in HTTPS_PROXY or HTTP_PROXY, or list the host in NO_PROXY.";
    return new AlidadeError("bad-proxy", `${reason} ${advice}`, { cause, fatal: true });
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_SSL_WRONG_VERSION/.test(code)) {
    const advice = "Check that it speaks https; NODE_EXTRA_CA_CERTS names a further certificate to trust.";
    return new AlidadeError("bad-certificate", `${reason} ${advice}`, { cause, fatal: true });
  }
  const advice = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(code) ? " Check the base URL, and that the server runs." : "";
  return new AlidadeError("unavailable", reason + advice, { cause, retryable: true });
}
