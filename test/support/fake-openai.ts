import { demand, demandKnownKeys, demandToolSchema, eachSchema, pieces, startFakeProvider } from "./fake-provider.js";

const argumentText = (call) => (typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments));
const textOf = (content) => (Array.isArray(content) ? content.map(({ text }) => text ?? "").join("") : (content ?? ""));

const common = {
  keyOf: (headers) => headers["api-key"] ?? headers.authorization?.replace("Bearer ", ""),
  error: (_status, message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
};

function demandCall(id, text, ids) {
  demand(id && !ids.has(id), `Missing or duplicate tool call id '${id}'.`);
  ids.add(id);
  demand(/^\{.*\}$/s.test(text) && JSON.parse(text), "Tool call arguments must be a JSON object.");
}

function demandFormat(format) {
  if (!format) return;
  demand(format.name && format.schema?.type === "object", "Invalid schema for response_format: it must be an object.");
  if (!format.strict) return;
  eachSchema(format.schema, ({ type, properties = {}, required = [], additionalProperties }) => {
    const closed = additionalProperties === false && Object.keys(properties).every((key) => required.includes(key));
    demand(type !== "object" || closed, "Invalid schema for response_format: strict objects must be closed.");
  });
}

function demandTools({ tools, tool_choice, parallel_tool_calls }) {
  demand(tools?.length !== 0, "Invalid 'tools': empty array.");
  demand(tools || (tool_choice ?? parallel_tool_calls) === undefined, "Tool options need 'tools'.");
}

function chatCompletions(extraKeys) {
  const reasoningByCall = new Map();
  return {
    ...common,
    matches: /\/chat\/completions(\?|$)/,
    read(body) {
      demandKnownKeys(
        body,
        `model messages tools tool_choice parallel_tool_calls response_format stream stream_options temperature top_p seed max_tokens max_completion_tokens frequency_penalty presence_penalty reasoning_effort ${extraKeys}`,
        "",
      );
      demand(body.stream || !body.stream_options, "'stream_options' needs 'stream'.");
      demandTools(body);
      demandFormat(body.response_format?.json_schema);
      demand((body.tools?.length ?? 0) <= 128, "Invalid 'tools': array too long.");
      for (const tool of body.tools ?? []) demandToolSchema(tool.function.name, tool.function.parameters);
      const ids = new Set();
      const open = new Set();
      for (const message of body.messages) {
        if (message.role === "tool") {
          demand(open.delete(message.tool_call_id), "A 'tool' message must answer a preceding 'tool_calls'.");
          demand(typeof message.content === "string", "Only text is allowed in a 'tool' message.");
          continue;
        }
        demand(open.size === 0, "'tool_calls' must be followed by a tool message for each 'tool_call_id'.");
        demand(message.tool_calls?.length !== 0, "Invalid 'tool_calls': empty array.");
        demand((message.content ?? message.tool_calls) !== undefined, "Invalid value for 'content'.");
        for (const { id, function: call } of message.tool_calls ?? []) {
          demandCall(id, call.arguments, ids);
          open.add(id);
          const reasoning = reasoningByCall.get(id);
          demand(!reasoning || reasoning === message.reasoning_content, "`reasoning_content` must be passed back.");
        }
      }
      demand(open.size === 0, "'tool_calls' must be followed by a tool message for each 'tool_call_id'.");
      const texts = (role) => body.messages.filter((each) => each.role === role).map(({ content }) => textOf(content));
      return {
        question: texts("user")[0],
        system: texts("system").join("\n"),
        turn: texts("assistant").length,
        results: texts("tool"),
        tools: (body.tools ?? []).map((tool) => tool.function.name),
        stream: body.stream,
      };
    },
    reply({ text, calls, reasoning, finish, usage }, { body }) {
      for (const { id } of calls) reasoningByCall.set(id, reasoning);
      const tool_calls = calls.map((call) => ({
        id: call.id,
        type: "function",
        function: { name: call.name, arguments: argumentText(call) },
        ...call.extra,
      }));
      const message = { role: "assistant", content: text ?? null, reasoning_content: reasoning };
      return {
        id: "chatcmpl-1",
        object: "chat.completion",
        created: 1,
        model: body.model,
        choices: [
          {
            index: 0,
            message: { ...message, ...(calls.length > 0 && { tool_calls }) },
            finish_reason: finish ?? (calls.length > 0 ? "tool_calls" : "stop"),
          },
        ],
        usage: {
          prompt_tokens: usage.input + usage.cachedInput,
          completion_tokens: usage.output + usage.reasoning,
          total_tokens: usage.input + usage.cachedInput + usage.output + usage.reasoning,
          prompt_tokens_details: { cached_tokens: usage.cachedInput },
          completion_tokens_details: { reasoning_tokens: usage.reasoning },
        },
      };
    },
    events({ choices: [{ message, finish_reason }], usage }, { body }) {
      const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
      return [
        chunk({ role: "assistant", content: "" }),
        ...pieces(message.reasoning_content).map((reasoning_content) => chunk({ reasoning_content })),
        ...pieces(message.content ?? "").map((content) => chunk({ content })),
        ...(message.tool_calls ?? []).flatMap((call, index) => [
          chunk({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] }),
          ...pieces(call.function.arguments).map((text) =>
            chunk({ tool_calls: [{ index, function: { arguments: text } }] }),
          ),
        ]),
        chunk({}, finish_reason),
        ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
        "[DONE]",
      ];
    },
  };
}

function responses() {
  const reasoningByCall = new Map();
  let nextItem = 0;
  return {
    ...common,
    matches: /\/responses$/,
    read(body) {
      demandKnownKeys(
        body,
        "model input instructions tools tool_choice parallel_tool_calls text stream store include temperature top_p max_output_tokens reasoning",
        "",
      );
      demandTools(body);
      demandFormat(body.text?.format);
      demand(!(body.include && /^gpt-4/.test(body.model)), "Encrypted content is not supported with this model.");
      for (const tool of body.tools ?? []) {
        demandToolSchema(tool.name, tool.parameters);
        demand(tool.strict === false, `Invalid schema for '${tool.name}': strict mode is the default.`);
      }
      const ids = new Set();
      const open = new Set();
      const isReply = (item) => item?.role === "assistant" || ["function_call", "reasoning"].includes(item?.type);
      for (const [index, item] of body.input.entries()) {
        if (item.type === "reasoning") {
          demand(item.encrypted_content === `sealed:${item.id}`, `Item '${item.id}' not found; nothing is stored.`);
          demand(isReply(body.input[index + 1]), `Item '${item.id}' was provided without its required following item.`);
        } else if (item.type === "function_call") {
          demandCall(item.call_id, item.arguments, ids);
          open.add(item.call_id);
          const needed = reasoningByCall.get(item.id);
          demand(!needed || body.input.some(({ id }) => id === needed), `Item '${item.id}' needs its reasoning item.`);
        } else if (item.type === "function_call_output") {
          demand(open.delete(item.call_id), `No tool call found for the output '${item.call_id}'.`);
        }
      }
      demand(open.size === 0, "No tool output found for a function call.");
      const texts = (role) => body.input.filter((item) => item.role === role).map(({ content }) => textOf(content));
      return {
        question: texts("user")[0],
        system: texts("system").join("\n"),
        turn: body.input.filter((item, index) => isReply(item) && !isReply(body.input[index - 1])).length,
        results: body.input.filter(({ type }) => type === "function_call_output").map(({ output }) => textOf(output)),
        tools: (body.tools ?? []).map(({ name }) => name),
        stream: body.stream,
      };
    },
    reply({ text, calls, reasoning, finish, usage }, { body }) {
      const output = [];
      const thought = reasoning && `rs_${nextItem++}`;
      if (thought) {
        const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? `sealed:${thought}` : null;
        const summary = [{ type: "summary_text", text: reasoning }];
        output.push({ type: "reasoning", id: thought, summary, encrypted_content });
      }
      if (text !== undefined) {
        const content = [{ type: "output_text", text, annotations: [] }];
        const phase = calls.length > 0 ? "commentary" : "final_answer";
        output.push({ type: "message", id: `msg_${nextItem++}`, role: "assistant", phase, content });
      }
      for (const call of calls) {
        const id = `fc_${nextItem++}`;
        reasoningByCall.set(id, thought);
        output.push({ type: "function_call", id, call_id: call.id, name: call.name, arguments: argumentText(call) });
      }
      const reason = { length: "max_output_tokens", content_filter: "content_filter" }[finish];
      return {
        id: "resp_1",
        object: "response",
        status: reason ? "incomplete" : "completed",
        incomplete_details: reason ? { reason } : null,
        error: null,
        output,
        usage: {
          input_tokens: usage.input + usage.cachedInput,
          input_tokens_details: { cached_tokens: usage.cachedInput },
          output_tokens: usage.output + usage.reasoning,
          output_tokens_details: { reasoning_tokens: usage.reasoning },
        },
      };
    },
    events: (response) => [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...response.output.flatMap((item, output_index) => [
        ...pieces(item.content?.[0].text).map((delta) => ({ type: "response.output_text.delta", delta })),
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: `response.${response.status}`, response },
    ],
  };
}

/**
 * Chat Completions and Responses; see `startFakeProvider` for the script. `key: null` asks for no key, and `extraKeys`
 * names body keys of a compatible service.
 */
export async function fakeOpenAi(script, { extraKeys = "", ...options } = {}) {
  const fake = await startFakeProvider([chatCompletions(extraKeys), responses()], script, options);
  const url = `${fake.origin}/v1`;
  return { ...fake, url, env: { OPENAI_BASE_URL: url, ...(fake.key && { OPENAI_API_KEY: fake.key }) } };
}
