import { pipeline, type Transform } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createBrotliDecompress, createUnzip } from "node:zlib";

import type { Exchange, ResponseHead } from "./exchange.js";
import type { OutgoingRequest } from "./outgoing-request.js";

const DECOMPRESSORS = new Map<unknown, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
const BODILESS_STATUSES = new Set([204, 205, 304]);
const utf8 = new TextDecoder();

const PIECE_BYTES = 8192;

/** Cuts at line ends. For each event, the SDKs' readers copy or search all that is left of the piece. */
function* piecesOf(bytes: Uint8Array): Iterable<Uint8Array> {
  let start = 0;
  do {
    const end = bytes.indexOf(0x0a, start + PIECE_BYTES) + 1 || bytes.length;
    yield bytes.subarray(start, end);
    start = end;
  } while (start < bytes.length);
}

/** Reads a whole body without a web stream. Whatever needs one goes to a real `Response`, made on demand. */
export class LeanResponse {
  #headers: Headers | undefined;
  #streamed: Response | undefined;
  #buffered = false;

  constructor(
    private readonly head: ResponseHead,
    private readonly exchange: Exchange,
    private readonly request: OutgoingRequest,
    private readonly wasRedirected: boolean,
  ) {}

  get status(): number {
    return this.head.status;
  }

  get statusText(): string {
    return this.head.statusText;
  }

  get ok(): boolean {
    return this.head.status < 300;
  }

  get url(): string {
    return this.request.url.href;
  }

  get redirected(): boolean {
    return this.wasRedirected;
  }

  get type(): Response["type"] {
    return "basic";
  }

  get headers(): Headers {
    if (this.#headers) return this.#headers;
    const headers = new Headers();
    for (const [name, value = []] of Object.entries(this.head.headers)) {
      if (typeof value === "string") headers.append(name, value);
      else for (const each of value) headers.append(name, each);
    }
    return (this.#headers = headers);
  }

  get body(): Response["body"] {
    return this.#stream().body;
  }

  get bodyUsed(): boolean {
    return this.#buffered || (this.#streamed?.bodyUsed ?? false);
  }

  async text(): Promise<string> {
    return utf8.decode(await this.#readAll());
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await this.#readAll());
  }

  async arrayBuffer(): Promise<ArrayBufferLike> {
    return (await this.bytes()).buffer;
  }

  blob(): Promise<Blob> {
    return this.#stream().blob();
  }

  formData(): Promise<FormData> {
    return this.#stream().formData();
  }

  clone(): Response {
    if (this.#buffered) throw new TypeError("The body has already been read.");
    return Object.defineProperties(this.#stream().clone(), {
      url: { value: this.url },
      redirected: { value: this.redirected },
    });
  }

  get #hasBody(): boolean {
    return this.request.method !== "HEAD" && !BODILESS_STATUSES.has(this.status);
  }

  async #readAll(): Promise<Uint8Array> {
    if (this.#buffered) throw new TypeError("The body has already been read.");
    if (this.#streamed) return new Uint8Array(await this.#streamed.arrayBuffer());
    this.#buffered = true;
    if (this.head.headers["content-encoding"] && this.#hasBody) return buffer(this.#decodedChunks());
    const chunks: Buffer[] = [];
    for (let chunk; (chunk = await this.exchange.read());) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  #decodedChunks(): AsyncIterable<Uint8Array> {
    const { exchange } = this;
    async function* received(): AsyncGenerator<Uint8Array> {
      for (let chunk; (chunk = await exchange.read());) yield new Uint8Array(chunk);
    }
    const decompress = DECOMPRESSORS.get(this.headers.get("content-encoding")?.toLowerCase());
    // A failure reaches the reader through the last stream.
    return decompress ? pipeline(received(), decompress(), () => undefined) : received();
  }

  #stream(): Response {
    const { status, statusText, headers } = this;
    return (this.#streamed ??= new Response(this.#hasBody ? this.#webStream() : null, { status, statusText, headers }));
  }

  #webStream(): ReadableStream<Uint8Array> {
    const chunks = this.#decodedChunks()[Symbol.asyncIterator]();
    return new ReadableStream({
      async pull(controller) {
        const next = await chunks.next();
        if (next.done) controller.close();
        else for (const piece of piecesOf(next.value)) controller.enqueue(piece);
      },
      cancel: () => this.exchange.cancel(),
    });
  }
}

// Callers may test `instanceof Response`. Extending it would cost a second set of headers for every reply.
Object.setPrototypeOf(LeanResponse.prototype, Response.prototype);
