export type { QueueOptions } from "./connection.js";
export { type Dispatcher, openDispatcher } from "./dispatcher.js";
export { startWorker, type TrialWorker, type WorkerOptions } from "./worker.js";
