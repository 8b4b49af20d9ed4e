import { createRuntime, openStore } from "@alidade/core";
import { builtins } from "@alidade/plugins";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

import { project } from "#test/command.js";
import { startPostgres } from "#test/services.js";
import { task } from "#test/spec.js";
import { collect } from "#test/waiting.js";

import { clientOf, gatedModel, refused, serve, sourceOf, specOf } from "./serve.js";

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

const TASKS = [
  task("One?", "yes", { category: "easy" }),
  task("Two?", "no", { category: "hard" }),
  task("Three?", "yes", { category: "hard" }),
];

async function firstResult(client, run) {
  for await (const event of await client.followRun({ run, types: "trial.end" }))
    if (event.type === "trial.end") return event;
}

describe.each(["sqlite", "postgres"])("on %s", (engine) => {
  const newStore = async () => (engine === "postgres" ? postgres.createDatabase() : `${project()}/store.db`);
  const start = async (options) => serve({ store: await newStore(), ...options });

  it("runs a spec, and gives its scores, trials, transcript, trace and reports", async () => {
    const turns = [{ call: "calculate", arguments: { expression: "6 * 7" } }, { text: "yes" }];
    const { admin } = await start({
      files: { "bench.yaml": specOf({ tasks: TASKS, turns, agent: { servers: [{ name: "calculator" }] } }) },
    });
    expect(await admin.listLocalSpecs()).toEqual({ items: [{ path: "bench.yaml" }] });
    expect((await admin.getLocalSpec({ path: "bench.yaml" })).text).toContain("calculator");

    const ended = await admin.ended(await admin.startRun({ spec: "bench.yaml" }));
    const run = ended.id;
    expect(ended).toMatchObject({
      status: "finished",
      counts: { trials: 3, passed: 2 },
      canCancel: false,
      canResume: false,
    });
    expect(await admin.listRuns()).toEqual({ items: [ended], total: 1 });
    expect(await admin.getSummary({ run })).toMatchObject({
      categories: [
        { name: "easy", successRate: 1 },
        { name: "hard", successRate: 0.5 },
      ],
      tools: [{ name: "calculator.calculate", calls: 3 }],
    });
    expect((await admin.getProvenance({ run })).llms).toHaveProperty(["bench/model"]);

    expect(await admin.listTrials({ run, offset: 2, limit: 5 })).toMatchObject({ total: 3, items: [{ position: 2 }] });
    expect((await admin.listTrials({ run, text: "YES" })).total).toBe(3);
    const { items } = await admin.listTrials({ run, status: "passed", category: "hard" });
    expect(items).toHaveLength(1);
    const { identity, transcript } = await admin.getTrial({ run, trial: items[0].id });
    expect([identity.category, transcript.question]).toEqual(["hard", "Three?"]);
    expect(transcript.entries).toContainEqual(expect.objectContaining({ kind: "tool", text: "42" }));
    await refused(admin.getTrial({ run, trial: "none" }), 404);

    const cursors = [];
    for (let after = 0; after !== null;) {
      const page = await admin.getTrace({ run, after, limit: 7 });
      cursors.push(...page.items.map(({ cursor }) => cursor));
      after = page.next;
    }
    expect(cursors).toEqual(Array.from({ length: ended.cursor }, (_, index) => index + 1));

    const report = await admin.getReport({ run, format: "html" });
    expect(report.headers.get("content-disposition")).toBe(`attachment; filename="alidade-${run}.html"`);
    expect(await report.text()).toContain("Three?");
    expect((await (await admin.getReport({ run })).json()).runId).toBe(run);

    const other = await admin.ended(await admin.startRun(sourceOf(specOf({ tasks: TASKS, turns: [{ text: "no" }] }))));
    expect((await admin.compareRuns({ a: run, b: other.id })).flipped).toHaveLength(3);
    await admin.deleteRun({ run });
    await refused(admin.getRun({ run }), 404);
  });

  it("cancels a run and resumes it with the files that it began with, after a restart", async () => {
    const { fake, env, spec, open } = await gatedModel();
    const store = await newStore();
    const first = await serve({ store, env });
    await first.admin.createProject({ name: "p" });
    await first.admin.saveFile({ project: "p", path: "bench.yaml", text: spec });
    const { id: run, canCancel } = await first.admin.startRun({ project: "p", spec: "bench.yaml" });
    expect(canCancel).toBe(true);
    await firstResult(first.admin, run);
    expect((await first.admin.getSummary({ run })).overall.trials).toBe(1);
    await refused(first.admin.resumeRun({ run }), 409, "still-running");
    await refused(first.admin.deleteRun({ run }), 409, "still-running");

    const second = await serve({ store, env });
    await refused(second.admin.cancelRun({ run }), 409, "runs-elsewhere");
    await refused(second.admin.resumeRun({ run }), 409, "still-running");
    expect(await first.admin.cancelRun({ run })).toMatchObject({ status: "interrupted", canResume: true });
    await first.admin.saveFile({ project: "p", path: "bench.yaml", text: "changed" });
    await first.admin.resumeRun({ run });
    await first.close();
    expect(await second.admin.getRun({ run })).toMatchObject({ status: "interrupted", counts: { trials: 1 } });
    expect((await second.admin.getSummary({ run })).overall.trials).toBe(1);

    const attempts = await Promise.allSettled([second.admin.resumeRun({ run }), second.admin.resumeRun({ run })]);
    expect(attempts.map(({ reason }) => reason?.status).sort()).toEqual([409, undefined]);
    await second.admin.cancelRun({ run });
    open();
    expect(await second.admin.ended(await second.admin.resumeRun({ run }))).toMatchObject({
      status: "finished",
      counts: { trials: 2, passed: 2 },
    });
    expect((await second.admin.getSummary({ run })).overall.trials).toBe(2);
    expect(fake.requests.filter(({ body }) => JSON.stringify(body).includes("Quick?"))).toHaveLength(1);
    await fake.close();
  });

  it("takes up a run whose server was killed", async () => {
    const { fake, env, spec, open } = await gatedModel();
    const store = await newStore();
    const first = await serve({ store, env });
    const { id: run } = await first.admin.startRun(sourceOf(spec));
    await firstResult(first.admin, run);
    await first.close();
    const opened = await openStore(store);
    const database = await opened.extend({ name: "test", migrations: [] });
    await database.updateTable("alidade_runs").set({ status: "running" }).execute();
    const release = await opened.claim(run);

    const { admin } = await serve({ store, env });
    expect((await admin.getRun({ run })).canResume).toBe(false);
    await release();
    await expect.poll(() => admin.getRun({ run })).toMatchObject({ status: "interrupted", canResume: true });
    open();
    expect((await admin.ended(await admin.resumeRun({ run }))).counts.passed).toBe(2);
    await Promise.all([opened.close(), fake.close()]);
  });

  it("follows a run of another runtime across a reconnect, and resumes it in its own folder", async () => {
    const { fake, env, spec, open } = await gatedModel();
    const store = await newStore();
    const { admin } = await serve({ store, env });
    const cwd = project({ "bench.yaml": spec });
    const runtime = createRuntime({ plugins: [builtins], store, env, cwd });
    const running = runtime.run(await runtime.load("bench.yaml"));
    await expect.poll(async () => (await admin.listRuns()).total, { timeout: 60_000 }).toBe(1);

    const seen = [];
    for await (const event of await admin.followRun({ run: "last" })) {
      if (event.id) seen.push(event);
      if (event.type === "trial.end") break;
    }
    expect(await admin.getRun({ run: "last" })).toMatchObject({
      status: "running",
      canCancel: false,
      canResume: false,
    });
    const rest = collect(await admin.followRun({ run: "last", headers: { "last-event-id": seen.at(-1).id } }));
    await runtime.close();
    const { runId: run } = await running;
    expect((await rest).findLast(({ type }) => type === "progress").run.status).toBe("interrupted");
    seen.push(...(await rest).filter(({ id }) => id));
    expect(seen.map(({ id: _, ...event }) => event)).toEqual((await admin.getTrace({ run })).items);

    open();
    expect(await admin.ended(await admin.resumeRun({ run }))).toMatchObject({
      counts: { passed: 2 },
      header: { invocation: { cwd } },
    });
    await fake.close();
  });

  it("keeps a project's files exactly, and runs a release as it was tagged", async () => {
    const { admin } = await start({ files: { "tasks/on-disk.json": task("Disk?", "yes") } });
    const place = { project: "p" };
    await admin.createProject({ name: "p", description: "Ünïcode" });
    await refused(admin.createProject({ name: "p" }), 409);
    await refused(admin.createRelease({ ...place, tag: "v0" }), 409, "no-spec");
    await admin.saveFile({ ...place, path: "specs/bench.yaml", text: specOf({ tasks: ["tasks/*.json"] }) });
    await refused(admin.createRelease({ ...place, tag: "v0" }), 422, "invalid-spec");

    const path = "tasks/one.json";
    const { hash } = await admin.saveFile({
      ...place,
      path,
      text: JSON.stringify(task("One?", "yes")),
      replaces: null,
    });
    const odd = "\uFEFFa\0b\r\n\ud800";
    await admin.saveFile({ ...place, path: "notes é.txt", text: odd });
    expect((await admin.getFile({ ...place, path: "notes é.txt" })).text).toBe(odd);
    expect((await admin.listFiles(place)).items.map(({ kind }) => kind)).toEqual(["other", "spec", "tasks"]);
    await admin.createRelease({ ...place, tag: "v1" });
    await refused(admin.createRelease({ ...place, tag: "v1" }), 409, "tag-taken");
    await admin.saveFile({ ...place, path, text: JSON.stringify(task("One?", "no")), replaces: hash });
    await refused(admin.saveFile({ ...place, path, text: "lost update", replaces: hash }), 409, "file-changed");
    await refused(admin.saveFile({ ...place, path, text: "", replaces: null }), 409, "file-changed");

    const source = { ...place, spec: "specs/bench.yaml" };
    expect((await admin.ended(await admin.startRun({ ...source, release: "v1" }))).counts).toMatchObject({
      trials: 1,
      passed: 1,
    });
    expect((await admin.ended(await admin.startRun(source))).counts).toMatchObject({ trials: 1, passed: 0 });
    await refused(admin.startRun({ ...source, release: "v2" }), 404);
    await admin.deleteFile({ ...place, path });
    expect((await admin.listFiles({ ...place, release: "v1" })).items).toHaveLength(3);
    expect((await admin.listReleases(place)).items).toMatchObject([{ tag: "v1", createdBy: "operator" }]);

    await admin.deleteProject(place);
    await admin.createProject({ name: "p" });
    expect([await admin.listFiles(place), await admin.listReleases(place)]).toEqual([{ items: [] }, { items: [] }]);
  });

  it("refuses a file that would take a project past its limits", async () => {
    const { admin } = await start({ limits: { projectFiles: 2, projectBytes: 10 } });
    await admin.createProject({ name: "p" });
    const save = (path, text) => admin.saveFile({ project: "p", path, text });
    await save("a", "12345");
    await refused(save("b", "123456"), 413);
    await save("b", "1");
    await save("b", "12345");
    await refused(save("c", ""), 413);
  });

  it("shows each user only their projects and runs, and lets each role do only its part", async () => {
    const { admin, signUp } = await start();
    const [owner, member, viewer, outsider] = [
      await signUp("owner", "member"),
      await signUp("member", "member"),
      await signUp("viewer", "viewer"),
      await signUp("outsider", "member"),
    ];
    const place = { project: "p" };
    const source = sourceOf(specOf(), place);
    await refused(viewer.createProject({ name: "v" }), 403);
    await owner.createProject({ name: "p" });
    await owner.grantAccess({ ...place, user: "member", role: "member" });
    await owner.grantAccess({ ...place, user: "viewer", role: "owner" });
    await refused(owner.grantAccess({ ...place, user: "nobody", role: "viewer" }), 404);
    expect((await viewer.getProject(place)).role).toBe("viewer");
    expect((await viewer.listAccess(place)).items).toHaveLength(3);
    const { id: run } = await member.ended(await member.startRun(source));
    const unfiled = await admin.ended(await admin.startRun(sourceOf(specOf())));

    expect((await viewer.listRuns()).items).toMatchObject([{ id: run }]);
    expect((await admin.listRuns(place)).total).toBe(1);
    expect([await outsider.listRuns(), await outsider.listRuns(place)]).toEqual(Array(2).fill({ items: [], total: 0 }));
    expect(await outsider.listProjects()).toEqual({ items: [] });
    const [{ id: trial }] = (await viewer.listTrials({ run })).items;
    for (const name of "getRun getSummary getProvenance followRun getTrace listTrials getReport cancelRun resumeRun deleteRun".split(
      " ",
    )) {
      await refused(outsider[name]({ run }), 404);
      await refused(owner[name]({ run: unfiled.id }), 404);
    }
    await refused(outsider.getTrial({ run, trial }), 404);
    await refused(owner.getRun({ run: "last" }), 404);
    await refused(owner.compareRuns({ a: run, b: unfiled.id }), 404);
    await refused(owner.compareRuns({ a: unfiled.id, b: run }), 404);
    for (const name of "getProject updateProject deleteProject listFiles listReleases listAccess".split(" "))
      await refused(outsider[name](place), 404);
    await owner.saveFile({ ...place, path: "a", text: "" });
    for (const name of ["getFile", "deleteFile"]) await refused(outsider[name]({ ...place, path: "a" }), 404);
    await refused(outsider.saveFile({ ...place, path: "a", text: "" }), 404);
    await refused(outsider.createRelease({ ...place, tag: "v1" }), 404);
    await refused(outsider.grantAccess({ ...place, user: "outsider", role: "owner" }), 404);
    for (const name of ["check", "startRun", "openChat"]) {
      await refused(outsider[name](source), 404);
      await refused(owner[name](sourceOf(specOf())), 403);
    }

    await refused(viewer.startRun(source), 403);
    await refused(member.grantAccess({ ...place, user: "member", role: "owner" }), 403);
    await refused(member.revokeAccess({ ...place, user: "owner" }), 403);
    await refused(member.deleteRun({ run }), 403);
    await refused(member.deleteProject(place), 403);
    await refused(owner.updateProject({ ...place, restricted: false }), 403);
    await owner.grantAccess({ ...place, user: "member", role: "viewer" });
    for (const name of ["startRun", "openChat"]) await refused(member[name](source), 403);
    await refused(member.saveFile({ ...place, path: "a", text: "" }), 403);
    await refused(member.resumeRun({ run }), 403);
    await owner.revokeAccess({ ...place, user: "member" });
    await refused(member.getRun({ run }), 404);

    await owner.deleteProject(place);
    await refused(outsider.createProject({ name: "p" }), 409);
    expect((await admin.getRun({ run })).id).toBe(run);
  });

  it("keeps only a hash of each token, and ends it on revocation, expiry or its user's removal", async () => {
    const store = await newStore();
    const { admin, signUp, url, token } = await serve({ store });
    const [ada, bob] = [await signUp("ada", "member"), await signUp("bob", "member")];
    const made = await ada.createToken({ label: "ci", expiresInDays: 1 });
    const ci = clientOf(url, made.secret);
    expect((await ci.me()).user).toMatchObject({ name: "ada", role: "member" });
    expect((await ci.createToken()).expiresAt).toBe(made.expiresAt);
    await refused(ada.createToken({ user: "operator" }), 403);
    await refused(bob.revokeToken({ token: made.id }), 404);
    expect((await bob.listTokens()).items).toHaveLength(1);

    const opened = await openStore(store);
    const database = await opened.extend({ name: "test", migrations: [] });
    const stored = JSON.stringify([
      await database.selectFrom("alidade_tokens").selectAll().execute(),
      await admin.listTokens(),
    ]);
    await opened.close();
    expect(stored).toContain(made.id);
    for (const secret of [made.secret, token]) expect(stored).not.toContain(secret.slice(4));

    await ada.revokeToken({ token: made.id });
    await refused(ci.me(), 401);
    await refused(clientOf(url, (await ada.createToken({ expiresInDays: 1e-12 })).secret).me(), 401);
    await admin.updateUser({ user: "ada", role: "viewer" });
    await refused(ada.createProject({ name: "p" }), 403);
    await admin.deleteUser({ user: "ada" });
    await signUp("ada", "admin");
    await refused(ada.me(), 401);
    await refused(admin.createUser({ name: "ada", role: "viewer" }), 409);
    await refused(admin.deleteUser({ user: "operator" }), 409);
    expect((await admin.listUsers()).items.map(({ name }) => name)).toEqual(["ada", "bob", "operator"]);
  });
});

it("checks unsaved text, with diagnostics or graphs", async () => {
  const { admin } = await serve();
  const chain = { kind: "workflow", spec: { name: "twice", type: "chain", config: { agents: ["solver", "solver"] } } };
  expect(await admin.check(sourceOf(specOf({ more: [chain] })))).toMatchObject({
    valid: true,
    main: "twice",
    agents: [{ name: "solver" }, { name: "twice", mermaid: expect.stringContaining("solver") }],
    benchmarks: [{ name: "bench", tasks: 1 }],
  });
  const wrong = sourceOf(specOf({ agent: { llm: "modle" } }));
  const diagnostics = [{ file: "bench.yaml", line: 3, suggestion: "model" }];
  expect(await admin.check(wrong)).toMatchObject({ valid: false, diagnostics });
  await expect(admin.startRun(wrong)).rejects.toMatchObject({ status: 422, diagnostics });
  await expect(admin.startRun(sourceOf(specOf({ llm: { type: "openai", config: {} } })))).rejects.toThrow(
    /OPENAI_API_KEY/,
  );
  expect((await admin.listRuns()).total).toBe(0);
});
