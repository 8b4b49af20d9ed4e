import type {
  BodyOf,
  Failure,
  ParametersOf,
  QueryOf,
  ReplyOf,
  RouteName,
  Routes,
  StreamEventOf,
} from "@alidade/web/contract";
import { EventSourceParserStream } from "eventsource-parser/stream";

import { type Query, withQuery } from "../ui/address.js";
import { readStored, store } from "../ui/stored.js";

// An endpoint such as "GET /runs/{run}" is checked against the contract's types, so none of its code is bundled.
type Names = { [Name in RouteName as `${Uppercase<Routes[Name]["method"]>} ${Routes[Name]["path"]}`]: Name };
export type Endpoint = keyof Names;
export type Reply<E extends Endpoint> = ReplyOf<Names[E]>;

export type Request<E extends Endpoint> = ParametersOf<Names[E]> & {
  query?: QueryOf<Names[E]>;
  body?: BodyOf<Names[E]>;
  signal?: AbortSignal;
  keepalive?: boolean;
  /** In place of the one that is signed in. */
  bearer?: string;
};

export const LARGEST_PAGE = 500;

/** Stands in for a token that the server no longer takes, so that the sign-in page can say so. */
export const REFUSED_TOKEN = "";

export class ApiError extends Error {
  constructor(
    /** 0 when there was no reply. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function failureOf(response: Response): Promise<ApiError> {
  const { status, headers } = response;
  if (!headers.get("content-type")?.includes("json")) return new ApiError(status, `The server answered ${status}.`);
  const { error, diagnostics = [] } = (await response.json()) as Failure;
  const mistakes = diagnostics
    .filter(({ severity, message }) => severity === "error" && !error.message.includes(message))
    .map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`);
  return new ApiError(status, [error.message, ...mistakes].join("\n"));
}

export async function send<E extends Endpoint>(endpoint: E, request: Request<E>): Promise<Response> {
  const { query, body, signal, keepalive, bearer = readStored("token") } = request;
  const [method = "", template = ""] = endpoint.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent((request as Query)[name] ?? ""));
  const headers = { authorization: `Bearer ${bearer}`, ...(body && { "content-type": "application/json" }) };
  const response = await fetch(withQuery(`/api${path}`, query), {
    method,
    headers,
    signal,
    keepalive,
    body: JSON.stringify(body),
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : new ApiError(0, "The server does not answer. Is alidade serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && bearer === readStored("token")) store("token", REFUSED_TOKEN);
  throw await failureOf(response);
}

export async function call<E extends Endpoint>(endpoint: E, request: Request<E>): Promise<Reply<E>> {
  const response = await send(endpoint, request);
  return (response.status === 204 ? undefined : await response.json()) as Reply<E>;
}

/** Resolves when the server ends the stream. */
export async function stream<E extends Endpoint>(
  endpoint: E,
  request: Request<E>,
  onEvent: (event: StreamEventOf<Names[E]>) => void,
): Promise<void> {
  const { body } = await send(endpoint, request);
  await body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => onEvent(JSON.parse(data) as StreamEventOf<Names[E]>) }));
}
