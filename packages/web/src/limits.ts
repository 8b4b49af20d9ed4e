const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  bodyBytes: 5 * MEGABYTE,
  projectBytes: 25 * MEGABYTE,
  projectFiles: 5000,
  requestsPerMinute: 3000,
  /** For each address. */
  unsignedRequestsPerMinute: 300,
  /** For each user. */
  streams: 50,
  /** How often an open stream is kept alive, and its token checked again. */
  streamHeartbeatMs: 5000,
  /** For each non-admin. */
  runs: 4,
  /** For each user. Opening another ends the one that has been idle longest. */
  chats: 4,
  chatIdleMs: 15 * 60_000,
  /** In place of that, while a run or another chat waits for one of its exclusive servers. */
  chatGivesWayMs: 20_000,
};

export type Limits = typeof LIMITS;
