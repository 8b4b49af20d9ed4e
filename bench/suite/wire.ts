/** What the fake model says next: a call, or its answer. */
export type Move = { tool: string; key: string; id: string } | { text: string };

/** One provider's wire format. A list of events is sent as a stream. */
export type Wire = (move: Move, isStreamed: boolean) => object | object[];

const chat: Wire = (move, isStreamed) => {
  const isCall = "tool" in move;
  const message = isCall
    ? {
        role: "assistant",
        content: null,
        tool_calls: [
          {
            index: 0,
            id: move.id,
            type: "function",
            function: { name: move.tool, arguments: JSON.stringify({ key: move.key }) },
          },
        ],
      }
    : { role: "assistant", content: move.text };
  const choice = { index: 0, finish_reason: isCall ? "tool_calls" : "stop" };
  const base = {
    id: "chatcmpl-1",
    created: 1,
    model: "gpt-4.1",
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
  return isStreamed
    ? [{ ...base, object: "chat.completion.chunk", choices: [{ ...choice, delta: message }] }]
    : { ...base, object: "chat.completion", choices: [{ ...choice, message }] };
};

const responses: Wire = (move, isStreamed) => {
  const item =
    "tool" in move
      ? { type: "function_call", call_id: move.id, name: move.tool, arguments: JSON.stringify({ key: move.key }) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: move.text, annotations: [] }] };
  const usage = { input_tokens: 100, output_tokens: 20 };
  const response = { id: "resp_1", object: "response", status: "completed", output: [item], usage };
  if (!isStreamed) return response;
  return [
    ...("text" in move ? [{ type: "response.output_text.delta", delta: move.text }] : []),
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ];
};

const anthropic: Wire = (move, isStreamed) => {
  const isCall = "tool" in move;
  const block = isCall
    ? { type: "tool_use", id: move.id, name: move.tool, input: { key: move.key } }
    : { type: "text", text: move.text };
  const usage = { input_tokens: 100, output_tokens: 20 };
  const ending = { stop_reason: isCall ? "tool_use" : "end_turn", stop_sequence: null };
  const message = { id: "msg_1", type: "message", role: "assistant", model: "claude-sonnet-4-5", usage };
  if (!isStreamed) return { ...message, content: [block], ...ending };
  const delta = isCall
    ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
    : { type: "text_delta", text: move.text };
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...(isCall ? { input: {} } : { text: "" }) } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: ending, usage },
    { type: "message_stop" },
  ];
};

const gemini: Wire = (move, isStreamed) => {
  const part = "tool" in move ? { functionCall: { id: move.id, name: move.tool, args: { key: move.key } } } : move;
  const reply = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20 },
  };
  return isStreamed ? [reply] : reply;
};

export function wireFor(url: string): Wire {
  if (url.endsWith("/responses")) return responses;
  return url.includes("/messages") ? anthropic : /generateContent/i.test(url) ? gemini : chat;
}
