export type { Answer, Chat, QuestionOptions } from "./chat.js";
export type { JoinedRun, JoinOptions } from "./join.js";
export type * from "./options.js";
export { serverPlanOf } from "./servers.js";
export { subjectOf } from "./subject.js";
export { findCleanup } from "./task-needs.js";
