import type { z } from "zod";

export const ROLES = ["viewer", "member", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Route {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Under `/api`, with `{name}` for each parameter. */
  path: string;
  summary: string;
  /** The least role that may call it. A project's own roles are checked as well. */
  role: Role | "anyone";
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A route has one of `reply`, `events` and `download`, or else answers 204. */
  reply?: z.ZodType;
  /** What each server-sent event holds as JSON. Events have no name. */
  events?: z.ZodType;
  /** The media types of a file. */
  download?: readonly string[];
  status?: 201 | 202;
}

type ParameterNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParameterNames<Rest> : never;

export type PathParameters<R extends Route> = Record<ParameterNames<R["path"]>, string>;
export type Sent<R, Key extends string> = R extends Record<Key, infer S extends z.ZodType> ? z.input<S> : undefined;
export type Parsed<R, Key extends string> = R extends Record<Key, infer S extends z.ZodType> ? z.output<S> : undefined;
