import { accountHandlers } from "./accounts.js";
import type { Handlers } from "./handler.js";
import { projectHandlers } from "./projects.js";
import { runControlHandlers } from "./run-control.js";
import { runReadingHandlers } from "./run-reading.js";
import { specHandlers } from "./specs.js";

export const handlers: Handlers = {
  ...accountHandlers,
  ...projectHandlers,
  ...runControlHandlers,
  ...runReadingHandlers,
  ...specHandlers,
};
