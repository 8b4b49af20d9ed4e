import { defineTool, invalidInput, messageOf, type ToolDefinition, type Variables, z } from "@alidade/core";

import { type Network, readJson, send, serviceUrl } from "../shared/http.js";
import { type KeyedService, sendWithKey } from "./tool-parts.js";

const SECONDS_TO_RUN = 300;

const shape = z.object({
  success: z.boolean(),
  exit_code: z.number(),
  output: z.string(),
  error: z.string().nullable(),
});

function sandbox(env: Variables): KeyedService {
  const url = `http://${env.SANDBOX_ADDRESS || "localhost"}:${env.SANDBOX_HOST_PORT || 18080}`;
  return { name: "The Python sandbox", url, variable: "SANDBOX_BASE_URL", keyVariable: "SANDBOX_API_KEY" };
}

export async function probe(network: Network): Promise<void> {
  const service = sandbox(network.env);
  await send({ ...network, timeLimitMs: 10_000 }, service, { path: "/health" }).catch((cause: unknown) => {
    network.signal.throwIfAborted();
    const advice = `The server \`python-code-sandbox\` needs MCP-Universe's sandbox container at ${serviceUrl(service, network.env)}. Start it with Docker from docker/python_code_sandbox in their repository, or set SANDBOX_BASE_URL.`;
    throw invalidInput("service-missing", `${messageOf(cause)} ${advice}`, cause);
  });
}

const executePythonCode = defineTool({
  name: "execute_python_code",
  description: `Runs a whole Python program in a container, for at most ${SECONDS_TO_RUN} seconds, and gives what it prints. It can import numpy, pandas, scipy, sklearn and sympy. Nothing is kept between calls.`,
  input: z.object({ code: z.string().regex(/\S/, "The program is empty.").describe("The program.") }),
  async run({ code }, context) {
    const service = sandbox(context.env);
    const key = context.env.SANDBOX_API_KEY;
    const { text } = await sendWithKey({ ...context, timeLimitMs: (SECONDS_TO_RUN + 10) * 1000 }, service, {
      path: "/execute",
      method: "POST",
      headers: key ? { authorization: `Bearer ${key}` } : {},
      body: { code, timeout: SECONDS_TO_RUN },
    });
    return JSON.stringify(readJson(service, text, shape));
  },
});

export const tools: readonly ToolDefinition[] = [executePythonCode];
