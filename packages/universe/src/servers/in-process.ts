import { defineServer, type ServerDefinition } from "@alidade/core";

const wikipedia = defineServer({
  name: "wikipedia",
  description: "The opening sections of English Wikipedia's articles.",
  maxConcurrency: 3,
  tools: async () => (await import("./wikipedia.js")).tools,
});

const googleSearch = defineServer({
  name: "google-search",
  description: "Google's results, through SerpApi.",
  maxConcurrency: 16,
  needs: { variables: [{ name: "SERP_API_KEY", hint: "Get one at https://serpapi.com/manage-api-key." }] },
  tools: async () => (await import("./google-search.js")).tools,
});

const serperSearch = defineServer({
  name: "serper-search",
  description: "Google's results, through Serper, without Hugging Face's data sets and spaces.",
  maxConcurrency: 32,
  needs: { variables: [{ name: "SERPER_API_KEY", hint: "Get one at https://serper.dev." }] },
  tools: async () => (await import("./serper-search.js")).tools,
});

const scrape = defineServer({
  name: "jina-scrape-llm-summary",
  description: "Reads a page through Jina Reader, and has a second model report on it.",
  timeout: 400,
  maxConcurrency: 32,
  needs: {
    variables: [
      { name: "JINA_API_KEY", hint: "Get one at https://jina.ai/reader." },
      {
        name: "SUMMARY_LLM_BASE_URL",
        hint: "It locates the model that reads pages, such as https://api.openai.com/v1.",
      },
      { name: "SUMMARY_LLM_MODEL_NAME", hint: "It names the model that reads pages, such as gpt-5-mini." },
    ],
  },
  async probe(network) {
    await (await import("./scrape/summary-model.js")).summaryModel(network);
  },
  tools: async () => (await import("./scrape/tools.js")).tools,
});

const googleSheets = defineServer({
  name: "google-sheets",
  description: "Reads and writes Google spreadsheets.",
  isolation: "exclusive",
  needs: {
    variables: [
      {
        name: "GOOGLE_SERVICE_ACCOUNT_PATH",
        hint: "It is the path of a JSON key from https://console.cloud.google.com/iam-admin/serviceaccounts.",
      },
    ],
  },
  async probe(network) {
    const { accessToken, signIn } = await import("./sheets/credentials.js");
    await accessToken(await signIn(network));
  },
  tools: async () => (await import("./sheets/tools.js")).tools,
});

const pythonSandbox = defineServer({
  name: "python-code-sandbox",
  description: "Runs Python in MCP-Universe's sandbox container, which you start.",
  timeout: 320,
  // The container runs ten programs at once; an eleventh would spend its time limit waiting.
  maxConcurrency: 10,
  probe: async (network) => (await import("./python-sandbox.js")).probe(network),
  tools: async () => (await import("./python-sandbox.js")).tools,
});

export const inProcessServers: readonly ServerDefinition[] = [
  wikipedia,
  googleSearch,
  serperSearch,
  scrape,
  googleSheets,
  pythonSandbox,
];
