/** What the fake model says next: a call, or its answer. */
export type Move = { tool: string; key: string; id: string } | { text: string };

/** One provider's wire format. A list of events is sent as a stream. */
export type Wire = (move: Move, isStreamed: boolean) => object | object[];

/** A stream sends a word at a time. */
const wordsOf = (text: string): string[] => text.split(/(?<= )/);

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
  if (!isStreamed) return { ...base, object: "chat.completion", choices: [{ ...choice, message }] };
  const chunk = { ...base, object: "chat.completion.chunk" };
  const deltas = isCall ? [message] : wordsOf(move.text).map((content) => ({ role: "assistant", content }));
  return [
    ...deltas.map((delta) => ({ ...chunk, usage: null, choices: [{ index: 0, delta }] })),
    { ...chunk, choices: [{ ...choice, delta: {} }] },
  ];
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
    ...("text" in move ? wordsOf(move.text).map((delta) => ({ type: "response.output_text.delta", delta })) : []),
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
  const deltas = isCall
    ? [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
    : wordsOf(move.text).map((text) => ({ type: "text_delta", text }));
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...(isCall ? { input: {} } : { text: "" }) } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: ending, usage },
    { type: "message_stop" },
  ];
};

const gemini: Wire = (move, isStreamed) => {
  const replyOf = (part: object, finishReason?: string): object => ({
    candidates: [{ content: { role: "model", parts: [part] }, finishReason }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20 },
  });
  const part = "tool" in move ? { functionCall: { id: move.id, name: move.tool, args: { key: move.key } } } : move;
  if (!isStreamed) return replyOf(part, "STOP");
  const parts = "tool" in move ? [part] : wordsOf(move.text).map((text) => ({ text }));
  return parts.map((piece, index) => replyOf(piece, index === parts.length - 1 ? "STOP" : undefined));
};

export function wireFor(url: string): Wire {
  if (url.endsWith("/responses")) return responses;
  return url.includes("/messages") ? anthropic : /generateContent/i.test(url) ? gemini : chat;
}
