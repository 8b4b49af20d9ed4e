import { demand, demandKnownKeys, demandToolSchema, eachSchema, pieces, startFakeProvider } from "./fake-provider.js";

const ERROR_TYPES = { 400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error" };
const STOP_REASONS = { stop: "end_turn", length: "max_tokens" };

const blocksOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (content) =>
  blocksOf(content)
    .map(({ text }) => text ?? "")
    .join("");
const isThought = ({ type }) => type.endsWith("thinking");

function demandContent(blocks) {
  for (const { type, text, source, content, is_error } of blocks) {
    const isAllText = blocksOf(content).every((block) => block.type === "text");
    demand(!is_error || isAllText, "tool_result: all content must be type `text` if `is_error` is true");
    demand(type !== "text" || text.trim(), "messages: text content blocks must be non-empty");
    demand(type !== "image" || /^image\/(png|jpeg|gif|webp)$/.test(source.media_type), "Invalid media_type.");
    demandContent(blocksOf(content));
  }
}

function messages() {
  const thoughtsByCall = new Map();
  return {
    matches: /^\/v1\/messages$/,
    keyOf: (headers) => headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", ""),
    error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
    read(body, { headers }) {
      demand(headers["anthropic-version"], "anthropic-version: header is required");
      demandKnownKeys(
        body,
        "model max_tokens messages system tools tool_choice thinking output_config cache_control stream temperature top_p",
        "",
      );
      demand(body.max_tokens > 0, "max_tokens: Field required");
      const budget = body.thinking?.budget_tokens;
      demand(!budget || (budget >= 1024 && budget < body.max_tokens), "max_tokens must exceed thinking.budget_tokens");
      demand(body.tools || !body.tool_choice, "tool_choice may only be specified while providing tools");
      demand(JSON.stringify(body).split('"cache_control":').length <= 5, "At most 4 blocks may have cache_control.");
      for (const tool of body.tools ?? []) demandToolSchema(tool.name, tool.input_schema);
      eachSchema(body.output_config?.format?.schema, ({ type, additionalProperties, minimum, maximum }) => {
        demand(type !== "object" || additionalProperties === false, "output_config.format: objects must be closed");
        demand((minimum ?? maximum) === undefined, "output_config.format: bounds are not supported");
      });
      demandContent(blocksOf(body.system));
      const ids = new Set();
      let open = [];
      for (const { role, content } of body.messages) {
        const blocks = blocksOf(content);
        demand(["user", "assistant"].includes(role) && blocks.length > 0, "messages: bad role or empty content");
        demandContent(blocks);
        const answered = blocks.filter(({ type }) => type === "tool_result").map(({ tool_use_id }) => tool_use_id);
        demand(
          answered.length === open.length && open.every((id, index) => blocks[index].tool_use_id === id),
          "Each `tool_use` block must have a `tool_result` block at the start of the next message.",
        );
        open = blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);
        for (const id of open) {
          demand(/^[\w-]+$/.test(id) && !ids.has(id), "`tool_use` ids must be unique and well formed");
          ids.add(id);
          const thoughts = thoughtsByCall.get(id);
          demand(!thoughts || thoughts === JSON.stringify(blocks.filter(isThought)), "`thinking` blocks were changed");
        }
      }
      demand(open.length === 0, "Each `tool_use` block must have a `tool_result` block.");
      const blocks = body.messages.flatMap(({ content }) => blocksOf(content));
      return {
        question: textOf(blocksOf(body.messages[0].content).slice(0, 1)),
        system: textOf(body.system),
        turn: body.messages.filter(({ role }) => role === "assistant").length,
        results: blocks.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content)),
        tools: (body.tools ?? []).map(({ name }) => name),
        stream: body.stream,
      };
    },
    reply({ text, calls, reasoning, finish, usage }, { body, index }) {
      const thoughts = reasoning
        ? [
            { type: "thinking", thinking: reasoning, signature: `signature-${index}` },
            { type: "redacted_thinking", data: `redacted-${index}` },
          ]
        : [];
      for (const { id } of calls) thoughtsByCall.set(id, JSON.stringify(thoughts));
      return {
        id: "msg_1",
        type: "message",
        role: "assistant",
        model: body.model,
        content: [
          ...thoughts,
          ...(text ? [{ type: "text", text }] : []),
          ...calls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input })),
        ],
        stop_reason: STOP_REASONS[finish] ?? finish ?? (calls.length > 0 ? "tool_use" : "end_turn"),
        usage: {
          input_tokens: usage.input - (usage.cacheWrite ?? 0),
          cache_creation_input_tokens: usage.cacheWrite ?? 0,
          cache_read_input_tokens: usage.cachedInput,
          output_tokens: usage.output + usage.reasoning,
          output_tokens_details: { thinking_tokens: usage.reasoning },
        },
      };
    },
    events({ content, stop_reason, usage, ...message }) {
      const { output_tokens, output_tokens_details, ...inputUsage } = usage;
      return [
        { type: "message_start", message: { ...message, content: [], usage: { ...inputUsage, output_tokens: 1 } } },
        { type: "ping" },
        ...content.flatMap((block, index) => {
          const [emptied, deltas] = streamBlock(block);
          return [
            { type: "content_block_start", index, content_block: { ...block, ...emptied } },
            ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
            { type: "content_block_stop", index },
          ];
        }),
        {
          type: "message_delta",
          delta: { stop_reason },
          usage: { input_tokens: null, output_tokens, output_tokens_details },
        },
        { type: "message_stop" },
      ];
    },
  };
}

function streamBlock({ type, text, thinking, signature, input }) {
  if (type === "text") return [{ text: "" }, pieces(text).map((text) => ({ type: "text_delta", text }))];
  if (type === "thinking") {
    const deltas = pieces(thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
    return [{ thinking: "", signature: "" }, [...deltas, { type: "signature_delta", signature }]];
  }
  if (type !== "tool_use") return [{}, []];
  const json = typeof input === "string" ? input : JSON.stringify(input).replace(/^\{\}$/, "");
  return [{ input: {} }, ["", ...pieces(json)].map((partial_json) => ({ type: "input_json_delta", partial_json }))];
}

/** Anthropic's Messages API; see `startFakeProvider` for the script. */
export async function fakeAnthropic(script, options) {
  const fake = await startFakeProvider([messages()], script, options);
  return { ...fake, url: fake.origin, env: { ANTHROPIC_BASE_URL: fake.origin, ANTHROPIC_API_KEY: fake.key } };
}
