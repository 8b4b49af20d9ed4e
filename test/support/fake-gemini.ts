import { demand, demandKnownKeys, demandToolSchema, eachSchema, pieces, startFakeProvider } from "./fake-provider.js";

const STATUSES = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };
const FINISH_REASONS = { stop: "STOP", length: "MAX_TOKENS" };
const SCHEMA_KEYWORDS =
  "type format title description enum items prefixItems minItems maxItems minimum maximum anyOf oneOf properties additionalProperties required propertyOrdering";

const textOf = (content) => (content?.parts ?? []).map(({ text }) => text ?? "").join("");

function demandGeminiSchema(schema) {
  eachSchema(schema, (inner) => {
    demandKnownKeys(inner, SCHEMA_KEYWORDS, "schema.");
    for (const name of inner.required ?? []) demand(inner.properties?.[name], `required: ${name} is not defined`);
  });
}

function generateContent() {
  const signatures = new Set(["skip_thought_signature_validator"]);
  return {
    matches: /^\/v1beta\/models\/[^/:]+:(generateContent|streamGenerateContent\?alt=sse)$/,
    keyOf: (headers) => headers["x-goog-api-key"],
    error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "UNAVAILABLE" } }),
    read(body, { path }) {
      demandKnownKeys(body, "contents systemInstruction tools toolConfig generationConfig safetySettings", "");
      const declarations = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations);
      for (const { name, parameters, parametersJsonSchema } of declarations) {
        demand(!parameters, "`parameters` has no $ref, const, oneOf or additionalProperties.");
        demandToolSchema(name, parametersJsonSchema);
        demandGeminiSchema(parametersJsonSchema);
      }
      const { responseMimeType, responseJsonSchema } = body.generationConfig ?? {};
      demand(!(responseMimeType && body.tools), "Function calling with a response mime type is unsupported.");
      demandGeminiSchema(responseJsonSchema);
      let open = [];
      for (const { role, parts } of body.contents) {
        demand(["user", "model"].includes(role) && parts?.length > 0, "contents: bad role or empty parts");
        const answers = parts.flatMap((part) => part.functionResponse ?? []);
        demand(
          answers.length === open.length &&
            open.every(({ id, name }, index) => answers[index].name === name && answers[index].id === id),
          "The function response parts must match the function call parts of the turn before.",
        );
        const calls = parts.filter((part) => part.functionCall);
        demand(!calls[0] || signatures.has(calls[0].thoughtSignature), "Function call is missing a thought_signature.");
        open = calls.map((part) => part.functionCall);
      }
      demand(open.length === 0, "A function call turn must be followed by a function response turn.");
      const answers = body.contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []));
      return {
        question: textOf(body.contents[0]),
        system: textOf(body.systemInstruction),
        turn: body.contents.filter(({ role }) => role === "model").length,
        results: answers.map(({ response }) => response.output ?? response.error),
        tools: declarations.map(({ name }) => name),
        stream: path.includes("alt=sse"),
      };
    },
    reply({ text, calls, reasoning, finish, usage }, { index }) {
      const thoughtSignature = btoa(`signature-${index}`);
      signatures.add(thoughtSignature);
      const parts = [
        ...(reasoning ? [{ text: reasoning, thought: true }] : []),
        ...(text ? [{ text }] : []),
        ...calls.map(({ id, name, arguments: args }, position) => ({
          functionCall: { id: id || undefined, name, args },
          ...(position === 0 && { thoughtSignature }),
        })),
      ];
      return {
        candidates: [{ content: { role: "model", parts }, finishReason: FINISH_REASONS[finish ?? "stop"] ?? finish }],
        usageMetadata: {
          promptTokenCount: usage.input + usage.cachedInput,
          cachedContentTokenCount: usage.cachedInput,
          candidatesTokenCount: usage.output,
          thoughtsTokenCount: usage.reasoning,
        },
      };
    },
    events({ candidates: [{ content, finishReason }], usageMetadata }) {
      const chunk = (parts, more) => ({ candidates: [{ content: { role: "model", parts }, ...more }] });
      const split = (part) => (part.text ? pieces(part.text).map((text) => ({ ...part, text })) : [part]);
      return [
        ...content.parts.flatMap(split).map((part) => chunk([part])),
        { ...chunk([{ text: "" }], { finishReason }), usageMetadata },
      ];
    },
  };
}

/** Gemini's generateContent API; see `startFakeProvider` for the script. */
export async function fakeGemini(script, options) {
  const fake = await startFakeProvider([generateContent()], script, options);
  return { ...fake, url: fake.origin, env: { GOOGLE_GEMINI_BASE_URL: fake.origin, GEMINI_API_KEY: fake.key } };
}
