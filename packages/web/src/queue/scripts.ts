import type { Redis } from "ioredis";

import { PREFIX } from "./connection.js";

/** Each worker's id, scored by when its lease ends. Only Redis's clock counts, since machines' clocks differ. */
const WORKERS = `${PREFIX}:workers`;
/** Each lock's key, and `<worker> <holder>`. */
const LOCKS = `${PREFIX}:locks`;

/** Defines `now` and `isAlive`, which takes any text that starts with a worker's id. KEYS[1] is the workers. */
const PRELUDE = `
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function isAlive(text)
  return tonumber(redis.call("ZSCORE", KEYS[1], string.match(text, "^%S+")) or 0) > now
end
local function forgetDead(seats)
  for _, seat in ipairs(redis.call("SMEMBERS", seats)) do
    if not isAlive(seat) then redis.call("SREM", seats, seat) end
  end
end
local DAY = 86400
`;

/** A command that was under way when the connection broke is sent again, so each of these may run twice. */
const SCRIPTS = {
  /** (lease, worker, lock, value, …). Puts back locks that Redis forgot. Returns 0 if another worker has one. */
  renew: `
redis.call("ZADD", KEYS[1], now + ARGV[1], ARGV[2])
redis.call("ZREMRANGEBYSCORE", KEYS[1], 0, now - DAY * 1000)
local isWhole = 1
for i = 3, #ARGV, 2 do
  redis.call("HSETNX", KEYS[2], ARGV[i], ARGV[i + 1])
  if redis.call("HGET", KEYS[2], ARGV[i]) ~= ARGV[i + 1] then isWhole = 0 end
end
return isWhole`,

  /** (lock, worker, holder). Returns 1, 0 while it is held, or the trial that died holding it. */
  lock: `
local mine = ARGV[2] .. " " .. ARGV[3]
local held = redis.call("HGET", KEYS[2], ARGV[1])
if held and held ~= mine then
  if isAlive(held) then return 0 end
  local holder = string.match(held, " (.*)$")
  if holder ~= "" and holder ~= ARGV[3] then return holder end
end
redis.call("HSET", KEYS[2], ARGV[1], mine)
return 1`,

  /** (lock, value) */
  unlock: `if redis.call("HGET", KEYS[2], ARGV[1]) == ARGV[2] then redis.call("HDEL", KEYS[2], ARGV[1]) end`,

  /** (holder). Frees what a dead trial held. */
  abandon: `
local locks = redis.call("HGETALL", KEYS[2])
for i = 1, #locks, 2 do
  local held = locks[i + 1]
  if string.match(held, " (.*)$") == ARGV[1] and not isAlive(held) then redis.call("HDEL", KEYS[2], locks[i]) end
end`,

  /** (run id). Returns how many workers are alive, and how many locks they hold for the run. */
  census: `
local count = 0
for _, held in ipairs(redis.call("HVALS", KEYS[2])) do
  if string.find(held, " " .. ARGV[1] .. "/", 1, true) and isAlive(held) then count = count + 1 end
end
return { redis.call("ZCOUNT", KEYS[1], now, "+inf"), count }`,

  /** KEYS[3] is a model's seats and KEYS[4] its pause. (seat, ceiling). Returns 1 when the call may go. */
  enterModel: `
if redis.call("EXISTS", KEYS[4]) == 1 then return 0 end
redis.call("SREM", KEYS[3], ARGV[1])
if redis.call("SCARD", KEYS[3]) >= tonumber(ARGV[2]) then forgetDead(KEYS[3]) end
if redis.call("SCARD", KEYS[3]) >= tonumber(ARGV[2]) then return 0 end
redis.call("SADD", KEYS[3], ARGV[1])
redis.call("EXPIRE", KEYS[3], DAY)
return 1`,

  /** (seat, milliseconds for which everyone pauses) */
  leaveModel: `
redis.call("SREM", KEYS[3], ARGV[1])
if tonumber(ARGV[2]) > math.max(0, redis.call("PTTL", KEYS[4])) then redis.call("SET", KEYS[4], 1, "PX", ARGV[2]) end`,

  /**
   * KEYS[3] is a budget's seats and KEYS[4] its totals. (seat, limit, the most known to be spent). Returns whether the
   * call may go, and what is spent. The rule is that of the budget within one process.
   */
  enterBudget: `
local totals = redis.call("HMGET", KEYS[4], "spent", "dearest")
local spent, dearest = math.max(tonumber(totals[1] or 0), tonumber(ARGV[3])), tonumber(totals[2] or -1)
redis.call("HSET", KEYS[4], "spent", spent)
redis.call("EXPIRE", KEYS[4], DAY)
redis.call("SREM", KEYS[3], ARGV[1])
local function fits()
  local inFlight = redis.call("SCARD", KEYS[3])
  return inFlight == 0 or (dearest >= 0 and spent + (inFlight + 1) * dearest <= tonumber(ARGV[2]))
end
if not fits() then forgetDead(KEYS[3]) end
if not fits() then return { 0, tostring(spent) } end
redis.call("SADD", KEYS[3], ARGV[1])
redis.call("EXPIRE", KEYS[3], DAY)
return { 1, tostring(spent) }`,

  /** (seat, cost or -1). Returns what is spent. */
  leaveBudget: `
local cost = tonumber(ARGV[2])
if redis.call("SREM", KEYS[3], ARGV[1]) == 1 and cost >= 0 then
  redis.call("HINCRBYFLOAT", KEYS[4], "spent", ARGV[2])
  if cost > tonumber(redis.call("HGET", KEYS[4], "dearest") or -1) then redis.call("HSET", KEYS[4], "dearest", ARGV[2]) end
end
return redis.call("HGET", KEYS[4], "spent") or "0"`,
};

/** `subject` names the model or budget, for the scripts that have one. */
export type RunScript = <Reply>(
  name: keyof typeof SCRIPTS,
  args: (string | number)[],
  subject?: string,
) => Promise<Reply>;

/** The steps that must be atomic across workers. */
export function scriptsOn(redis: Redis): RunScript {
  for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(name, { numberOfKeys: 4, lua: PRELUDE + lua });
  const commands = redis as unknown as Record<keyof typeof SCRIPTS, (...args: unknown[]) => Promise<never>>;
  return (name, args, subject = "") =>
    commands[name](WORKERS, LOCKS, `${PREFIX}:seats:${subject}`, `${PREFIX}:state:${subject}`, args);
}
