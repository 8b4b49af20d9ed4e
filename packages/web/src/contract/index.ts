// Nothing here may use a Node API: browser code imports these types.
import { accountRoutes } from "./accounts.js";
import { projectRoutes } from "./projects.js";
import type { Parsed, PathParameters, Sent } from "./route.js";
import { runRoutes } from "./runs.js";
import { specRoutes } from "./specs.js";

export type { Token, User } from "./accounts.js";
export type { Failure } from "./common.js";
export type { Project, ProjectFile, ProjectRole, Release } from "./projects.js";
export type { Run } from "./results.js";
export { type Role, ROLES, type Route } from "./route.js";
export type { Source } from "./specs.js";

export const routes = { ...runRoutes, ...specRoutes, ...projectRoutes, ...accountRoutes };

export type Routes = typeof routes;
export type RouteName = keyof Routes;

export type ParametersOf<Name extends RouteName> = PathParameters<Routes[Name]>;
export type QueryOf<Name extends RouteName> = Sent<Routes[Name], "query">;
export type BodyOf<Name extends RouteName> = Sent<Routes[Name], "body">;
export type ReplyOf<Name extends RouteName> = Parsed<Routes[Name], "reply">;
export type StreamEventOf<Name extends RouteName> = Parsed<Routes[Name], "events">;
