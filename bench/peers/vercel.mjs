// The suite on the Vercel AI SDK. Arguments: the suite's JSON file, and how many tasks run at once.
import { readFileSync } from "node:fs";

import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as StdioTransport } from "@ai-sdk/mcp/mcp-stdio";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs } from "ai";

const { tasks, server } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const client = await createMCPClient({ transport: new StdioTransport(server) });
const tools = await client.tools();
const model = createOpenAI().chat("gpt-4.1");

let passed = 0;
const queue = tasks.values();
await Promise.all(
  Array.from({ length: Number(process.argv[3]) }, async () => {
    for (const { question, answer } of queue) {
      const { text } = await generateText({ model, tools, prompt: question, stopWhen: stepCountIs(10) });
      if (text.includes(answer)) passed++;
    }
  }),
);
await client.close();
console.log(`passed ${passed}`);
