import type { Backend } from "../backend.js";
import type { ParametersOf, ReplyOf, RouteName, Routes, StreamEventOf } from "../contract/index.js";
import type { Parsed } from "../contract/route.js";
import type { Caller } from "../data/accounts.js";

interface Call<Name extends RouteName> {
  caller: Caller;
  parameters: ParametersOf<Name>;
  query: Parsed<Routes[Name], "query">;
  body: Parsed<Routes[Name], "body">;
  /** Aborted when the client leaves or may no longer be here. */
  signal: AbortSignal;
  lastEventId: string | undefined;
}

export interface Download {
  name: string;
  mediaType: string;
  chunks: AsyncIterable<string>;
}

type Outcome<Name extends RouteName> = Routes[Name] extends { events: unknown }
  ? AsyncIterable<StreamEventOf<Name>>
  : Routes[Name] extends { download: unknown }
    ? Download
    : Routes[Name] extends { reply: unknown }
      ? ReplyOf<Name>
      : unknown;

/** A handler is called once its route's role and schemas are met. It checks access to projects and runs itself. */
export type Handlers<Names extends RouteName = RouteName> = {
  [Name in Names]: (call: Call<Name>, backend: Backend) => Promise<Outcome<Name>>;
};
