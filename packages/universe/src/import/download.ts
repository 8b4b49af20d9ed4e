import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

import { AlidadeError, invalidInput, type Variables, whyUnreachable } from "@alidade/core";

import type { Network } from "../shared/http.js";

const SILENCE_SECONDS = 60;

export interface Download {
  url: string;
  /** The Hugging Face data set that holds it, whose terms the user must have accepted. */
  gatedBy?: string;
}

export function onHuggingFace(env: Variables, dataSet: string, path: string): Download {
  const endpoint = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  return { url: `${endpoint}/datasets/${dataSet}/resolve/main/${path}`, gatedBy: dataSet };
}

/** Saves a file to `path`, giving up when nothing arrives for a minute. */
export async function download(
  { env, fetch, signal }: Network,
  { url, gatedBy }: Download,
  path: string,
): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(
    () => silence.abort(new Error(`nothing came for ${SILENCE_SECONDS} s`)),
    SILENCE_SECONDS * 1000,
  );
  const token = gatedBy && env.HF_TOKEN?.trim();
  const headers = { "user-agent": "alidade", ...(token && { authorization: `Bearer ${token}` }) };
  let status: number | undefined;
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.any([signal, silence.signal]) });
    status = response.status;
    if (!response.ok) {
      await response.body?.cancel();
      throw new Error(`HTTP ${status}`);
    }
    const chunks = async function* (): AsyncGenerator<Uint8Array> {
      for await (const chunk of response.body ?? []) {
        timer.refresh();
        yield chunk;
      }
    };
    await pipeline(chunks, createWriteStream(path));
  } catch (cause) {
    signal.throwIfAborted();
    if (gatedBy && (status === 401 || status === 403)) {
      const then = token
        ? "with the account that HF_TOKEN belongs to"
        : "and set HF_TOKEN to a token from https://huggingface.co/settings/tokens";
      throw invalidInput(
        "gated-data-set",
        `${gatedBy} is gated. Accept its terms at https://huggingface.co/datasets/${gatedBy} ${then}.`,
      );
    }
    const reason = whyUnreachable(cause);
    const message = `${url} could not be downloaded: ${reason}. Try again, or import a copy that you have saved.`;
    throw new AlidadeError("download-failed", message, { cause });
  } finally {
    clearTimeout(timer);
  }
}
