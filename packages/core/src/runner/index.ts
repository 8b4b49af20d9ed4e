export type { Answer, Chat, QuestionOptions } from "./chat.js";
export type { JoinedRun, JoinOptions } from "./join.js";
export type * from "./options.js";
export { serverPlanOf } from "./servers.js";
export { subjectOf } from "./planning/subject.js";
export { findCleanup } from "./planning/task-needs.js";
