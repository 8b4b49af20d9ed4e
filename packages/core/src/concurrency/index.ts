export { Gate, Seats } from "./gate.js";
export { childController, untilAborted } from "./signals.js";
