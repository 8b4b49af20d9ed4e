import { expect, it } from "vitest";

import { collect } from "#test/waiting.js";
import { gatedModel, refused, serve, sourceOf, specOf } from "./serve.js";

it("streams a chat, which remembers, belongs to its owner, and survives a dropped question", async () => {
  const { fake, env } = await gatedModel();
  const { admin, signUp } = await serve({ env, limits: { chats: 1 } });
  const source = sourceOf(specOf({ llm: { type: "openai", config: { model_name: "gpt-5" } } }));
  const { id: chat } = await admin.openChat(source);
  const events = await collect(await admin.ask({ chat, question: "First?" }));
  expect(events.map(({ text }) => text ?? "").join("")).toBe("yes");
  expect(events.at(-1)).toMatchObject({ type: "answer", answer: "yes" });
  await refused((await signUp("other", "admin")).ask({ chat, question: "Mine?" }), 404);

  const leaving = new AbortController();
  await admin.ask({ chat, question: "Slow?", signal: leaving.signal });
  await refused(admin.ask({ chat, question: "Too soon?" }), 409, "chat-busy");
  await refused(admin.openChat(source), 429);
  leaving.abort();
  await expect
    .poll(async () => (await collect(await admin.ask({ chat, question: "Second?" }))).at(-1).type, { timeout: 60_000 })
    .toBe("answer");
  expect(JSON.stringify(fake.requests.at(-1).body)).toMatch(/First\?.*Second\?/);

  const failing = await admin.openChat(sourceOf(specOf({ turns: [{ error: "bad-request" }] })));
  await refused(admin.ask({ chat, question: "Still there?" }), 404);
  expect((await collect(await admin.ask({ chat: failing.id, question: "?" }))).at(-1).type).toBe("error");
  await admin.closeChat({ chat: failing.id });
  await refused(admin.closeChat({ chat: failing.id }), 404);
  await fake.close();
});

it("ends an idle chat that holds an exclusive server which a run needs, and no other", async () => {
  const { admin } = await serve({ limits: { chatGivesWayMs: 0 } });
  const exclusive = { kind: "server", spec: { name: "echo", type: "echo", config: { isolation: "exclusive" } } };
  const source = sourceOf(specOf({ agent: { servers: [{ name: "echo" }] }, more: [exclusive] }));
  const [holder, bystander] = [await admin.openChat(source), await admin.openChat(sourceOf(specOf()))];
  expect((await admin.ended(await admin.startRun(source))).counts.passed).toBe(1);
  await refused(admin.ask({ chat: holder.id, question: "?" }), 404);
  expect((await collect(await admin.ask({ chat: bystander.id, question: "?" }))).at(-1).answer).toBe("yes");
});
