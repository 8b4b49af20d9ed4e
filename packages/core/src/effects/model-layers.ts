import { AlidadeError, isAlidadeError } from "../errors.js";
import type { ModelReply, ModelRequest } from "../model/messages.js";
import type { Budget, Waiter } from "./coordination.js";
import { Gate } from "../concurrency/gate.js";
import type { ModelHandle } from "./models.js";
import { type RetryPolicy, withRetries } from "./retry.js";

/** A model call that no journal or recording could answer. */
export interface ModelCall extends Waiter {
  model: ModelHandle;
  request: ModelRequest;
  budget: Budget | undefined;
  pause: RetryPolicy["pause"];
}

/** Wraps every live model call. `next` goes on towards the provider. */
export type ModelLayer = (call: ModelCall, next: () => Promise<ModelReply>) => Promise<ModelReply>;

/** After this many calls have failed for good with no success in between, the run stops. */
const OUTAGE_CALLS = 12;

/** A model's calls go one at a time until one has shown what they cost: a cheaper model's say nothing of that. */
class FirstCall {
  isDone = false;
  isUnderWay = false;
  readonly gate: Gate = new Gate(() => this.isDone || (!this.isUnderWay && (this.isUnderWay = true)));
}

const firstCalls = new WeakMap<ModelHandle, FirstCall>();

const budgetLayer: ModelLayer = async (call, next) => {
  if (!call.budget) return next();
  const price = await call.model.price();
  const first = firstCalls.get(call.model) ?? new FirstCall();
  firstCalls.set(call.model, first);
  const turn = first.gate.enter(call.signal, call.rank);
  if (turn) await call.waiting(turn);
  try {
    const reply = await call.budget.spend(call, next, (reply) => price?.(reply) ?? 0);
    first.isDone = true;
    return reply;
  } finally {
    first.isUnderWay = false;
    first.gate.admit();
  }
};

const retryLayer: ModelLayer = async ({ model, pause }, next) => {
  const { health } = model;
  const successesAtStart = health.successes;
  let successesSeen = successesAtStart;
  const isOurFault = ({ code }: AlidadeError): boolean => {
    const othersGotThrough = health.successes > successesSeen;
    successesSeen = health.successes;
    return code === "rate-limited" && othersGotThrough;
  };
  try {
    const reply = await withRetries({ retries: model.retries, pause, isOurFault }, next);
    health.successes++;
    health.failuresInARow = 0;
    return reply;
  } catch (error) {
    if (!isAlidadeError(error)) throw error;
    const isOutage = error.retryable && health.successes === successesAtStart;
    // Once the model has answered, a refusal is about its own request and not about the account or the config.
    const isShutOut = error.code === "bad-request" && health.successes === 0;
    if (!(isOutage || isShutOut) || ++health.failuresInARow < OUTAGE_CALLS) throw error;
    const what = isOutage ? "failed after all their retries" : "were refused, and none has been answered";
    throw new AlidadeError(
      isOutage ? "provider-down" : "requests-refused",
      `${OUTAGE_CALLS} calls in a row to \`${model.name}\` ${what}. The last said: ${error.message}`,
      { cause: error, fatal: true },
    );
  }
};

const rateLimitLayer: ModelLayer = (call, next) => call.model.throttle.run(call, next);

/** Outermost first. The journal and replay stand outside all of them. */
export const modelLayers: readonly ModelLayer[] = [budgetLayer, retryLayer, rateLimitLayer];
