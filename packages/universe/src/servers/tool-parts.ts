import { AlidadeError, excerpt, z } from "@alidade/core";

import { type Network, send, type Service, type ServiceReply, type ServiceRequest } from "../shared/http.js";

/** Models often quote numbers. */
export const wholeNumber = (least: number): z.ZodCoercedNumber => z.coerce.number().int().min(least);

export const filledText: z.ZodString = z.string().trim().min(1);

/** Hugging Face hosts the answers to the deep-research data sets. */
export function mayHoldAnswers(url: string): boolean {
  return /\b(?:huggingface|hf)\.co\/(?:api\/)?(?:datasets|spaces)|datasets-server\.huggingface\.co/i.test(url);
}

export interface KeyedService extends Service {
  keyVariable: string;
}

/** Serper says so with HTTP 400 and SerpApi with 429, so the status alone does not tell. */
const CREDIT_SPENT = /not enough credits|run out of searches|InsufficientBalanceError/i;
const ACCOUNT_STATUSES = [400, 401, 402, 403];

/** `send`, except that a refused key or an empty account stops the run, since no later trial could do better. */
export async function sendWithKey(
  network: Network,
  service: KeyedService,
  request: ServiceRequest,
): Promise<ServiceReply> {
  const { allow = [] } = request;
  const stop = (code: string, problem: string): AlidadeError =>
    new AlidadeError(code, `${service.name} ${problem}, then resume.`, { fatal: true });
  const spent = (): AlidadeError => stop("quota-spent", `has no credit left for ${service.keyVariable}. Add some`);

  const reply = await send(network, service, { ...request, allow: [...ACCOUNT_STATUSES, ...allow] }).catch(
    (error: Error) => Promise.reject(CREDIT_SPENT.test(error.message) ? spent() : error),
  );
  const { status, text } = reply;
  if (status < 300) return reply;
  if (status === 402 || CREDIT_SPENT.test(text)) throw spent();
  if (allow.includes(status)) return reply;
  if (status === 400) throw new Error(`${service.name} refused the request: ${excerpt(text, 300)}`);
  throw stop("bad-key", `refused the key (HTTP ${status}). Check ${service.keyVariable}`);
}
