import { scriptedLaunch, startServer } from "#test/mcp.js";
import { expect, test } from "vitest";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const text = (value) => ({ type: "text", text: value });

/** Has a server send each result, through a tool whose output schema none of them fits. */
async function connect() {
  const trial = (await startServer(scriptedLaunch("read-only"))).trial();
  return { ...trial, reply: (result) => trial.call("reply", { result }) };
}

test("an error result stays an error, with its payload (known failure 7) (known failure 8)", async () => {
  const { reply } = await connect();
  expect(await reply({ isError: true, content: [text("db down")], structuredContent: { n: 1 } })).toEqual({
    isError: true,
    content: [text("db down"), text('{"n":1}')],
    structured: { n: 1 },
  });
});

test("structured data reaches the model exactly once (known failure 9)", async () => {
  const { reply } = await connect();
  const shown = async (content, structuredContent) => (await reply({ content, structuredContent })).content;
  const rows = { rows: [1, 2] };
  expect(await shown([text("2 rows")], rows)).toEqual([text("2 rows"), text('{"rows":[1,2]}')]);
  expect(await shown([], rows)).toEqual([text('{"rows":[1,2]}')]);
  expect(await shown(undefined, rows)).toEqual([text('{"rows":[1,2]}')]);
  expect(await shown([text('{ "b": 2,\n "a": 1 }')], { a: 1, b: 2 })).toHaveLength(1);
  expect(await shown([text("hello")], { result: "hello" })).toEqual([text("hello")]);
  expect(await shown([text("1"), text("2")], { result: [1, 2] })).toHaveLength(2);
  expect(await shown([], { result: [] })).toEqual([text('{"result":[]}')]);
});

test("images are parts, and no base64 becomes prose (known failure 10)", async () => {
  const { reply } = await connect();
  const image = { type: "image", mimeType: "image/png", data: PIXEL };
  const part = { type: "image", mediaType: "image/png", data: PIXEL };
  expect((await reply({ content: [image], structuredContent: { ok: true, png: PIXEL } })).content).toEqual([
    part,
    text('{"ok":true,"png":"[attached]"}'),
  ]);
  const content = [
    { type: "audio", mimeType: "audio/wav", data: "AAAA" },
    { type: "resource", resource: { uri: "file:///a.png", mimeType: "image/png", blob: PIXEL } },
    { type: "resource", resource: { uri: "file:///a.txt", mimeType: "text/plain", blob: btoa("hi") } },
    { type: "resource", resource: { uri: "file:///b.txt", text: "there" } },
    { type: "resource_link", uri: "file:///c", name: "c" },
  ];
  expect((await reply({ content })).content).toEqual([
    text("[3 bytes of audio/wav, not shown]"),
    part,
    text("hi"),
    text("there"),
    text(expect.stringContaining("file:///c")),
  ]);
});

test("a JSON-RPC error is a result for the model", async () => {
  const { call } = await connect();
  const raise = (code) => call("raise", { error: { code, message: "no good" } });
  expect(await raise(-32602)).toEqual({ isError: true, refused: "invalid-arguments", content: [text("no good")] });
  // The last two are the codes that the first SDK uses for a closed connection and a timeout.
  for (const code of [-32603, -32000, -32001]) {
    expect(await raise(code)).toEqual({ isError: true, content: [text("no good")] });
  }
  expect(await call("nothing")).toMatchObject({ isError: true, refused: "unknown-tool" });
});

test("a 20 MB result arrives whole", async () => {
  const trial = await connect();
  expect((await trial.text("big", { bytes: 20e6 })) === "é".repeat(10e6)).toBe(true);
});
