import { EventEmitter, on } from "node:events";

import { DiagnosticError, hasErrors } from "@alidade/dsl";

import { resolveServices, type RuntimeOptions } from "./container.js";
import { childController } from "./concurrency/signals.js";
import { AlidadeError, invalidInput } from "./errors.js";
import type { RunEvent } from "./journal/events.js";
import type { Invocation } from "./journal/results.js";
import {
  type LoadedProgram,
  type LoadOptions,
  loadProgram,
  type LoadResult,
  type SpecSource,
} from "./loading/index.js";
import { type Answer, type Chat, openChat, type QuestionOptions } from "./runner/chat.js";
import { checkConnections } from "./runner/preflight/connect-check.js";
import { type JoinedRun, type JoinOptions, joinRun } from "./runner/join.js";
import type { ChatOptions, RescoreOptions, RunOptions, RunResult, SessionOptions } from "./runner/options.js";
import { movedTo } from "./runner/planning/provenance.js";
import { rescoreRun } from "./runner/earlier-runs/rescore.js";
import { storedResult } from "./runner/result.js";
import { runBenchmarks } from "./runner/run.js";
import type { Services } from "./services.js";
import type { Store } from "./store/store.js";

type Programs = LoadedProgram | readonly LoadedProgram[];

/** JavaScript lets a caller pass a path, or forget an `await`. */
function requireLoaded(program: LoadedProgram): LoadedProgram {
  if ((program as Partial<LoadedProgram> | undefined)?.agents) return program;
  throw invalidInput("not-a-program", "This needs a program: pass `await runtime.load(spec)`.");
}

/** A run's events as they happen. Leaving the loop early interrupts the run. */
export interface RunStream extends AsyncIterable<RunEvent> {
  result: Promise<RunResult>;
}

/** Loads specs and runs them. Two runtimes share nothing. */
export class Runtime {
  readonly #options: RuntimeOptions;
  #services: Promise<Services> | undefined;
  readonly #closing = childController();
  readonly #work = new Set<Promise<unknown>>();
  readonly #open = new Set<{ close(): Promise<void> }>();

  constructor(options: RuntimeOptions) {
    this.#options = options;
  }

  services(): Promise<Services> {
    return (this.#services ??= resolveServices(this.#options));
  }

  async store(): Promise<Store> {
    return (await this.services()).store.open();
  }

  /** Compiles a spec and its tasks, and returns every diagnostic. `connect` also starts its servers. */
  async check(source: SpecSource, options: LoadOptions & { connect?: boolean | undefined } = {}): Promise<LoadResult> {
    const services = await this.services();
    const loaded = await loadProgram(source, options, services);
    const { program } = loaded;
    if (!program || !options.connect) return loaded;
    const { diagnostics: found, servers } = await this.#track({}, ({ signal }) =>
      checkConnections(services, program, signal),
    );
    const isValid = !hasErrors(found);
    return {
      ...loaded,
      program: isValid ? program : undefined,
      diagnostics: [...loaded.diagnostics, ...found],
      servers,
    };
  }

  /** Throws a `DiagnosticError` when the spec has errors. */
  async load(source: SpecSource, options: LoadOptions = {}): Promise<LoadedProgram> {
    const { program, diagnostics, sources } = await this.check(source, options);
    if (!program) throw new DiagnosticError(diagnostics, sources);
    return program;
  }

  /** Throws only on invalid input. A run that is stopped or cancelled resolves, with that `status`. */
  run(programs: Programs, options: RunOptions = {}): Promise<RunResult> {
    return this.#track(options, async (tracked) =>
      runBenchmarks(await this.services(), [programs].flat().map(requireLoaded), tracked),
    );
  }

  stream(programs: Programs, options: RunOptions = {}): RunStream {
    const emitter = new EventEmitter();
    const events = on(emitter, "event", { close: ["end"] }) as AsyncIterable<[RunEvent]>;
    const controller = childController(options.signal);
    const onEvent = (event: RunEvent): void => {
      options.onEvent?.(event);
      emitter.emit("event", event);
    };
    const result = this.run(programs, { ...options, onEvent, signal: controller.signal });
    const end = (): void => {
      controller.release();
      emitter.emit("end");
    };
    result.then(end, end);
    return {
      result,
      async *[Symbol.asyncIterator]() {
        try {
          for await (const [event] of events) yield event;
        } finally {
          controller.abort();
          await result;
        }
      },
    };
  }

  /** A stored run, in the shape that `run` gives. */
  async result(run: string): Promise<RunResult> {
    return storedResult(await this.store(), run);
  }

  /** Grades a stored run's answers again, as a new run. Its specs are loaded from where they were, unless given. */
  rescore(run: string, options: RescoreOptions & { programs?: Programs } = {}): Promise<RunResult> {
    return this.#track(options, async (tracked) => {
      const record = await (await this.store()).run(run);
      const programs = options.programs ?? (await this.#loadAgain(record.header.invocation));
      return rescoreRun(await this.services(), record, [programs].flat(), tracked);
    });
  }

  /** Takes part, as a worker, in a run that was started with `dispatch`. */
  async join(run: string, options: JoinOptions & { programs?: Programs } = {}): Promise<JoinedRun> {
    const record = await (await this.store()).run(run);
    const programs = options.programs ?? (await this.#loadAgain(movedTo(record.header.invocation, options.folder)));
    return this.#hold(options, async (held) => joinRun(await this.services(), record, [programs].flat(), held));
  }

  chat(program: LoadedProgram, options: ChatOptions = {}): Promise<Chat> {
    return this.#hold(options, async (held) => openChat(await this.services(), requireLoaded(program), held));
  }

  async ask(program: LoadedProgram, question: string, options: ChatOptions & QuestionOptions = {}): Promise<Answer> {
    const { outputFormat, outputSchema } = options;
    const chat = await this.chat(program, options);
    return chat.ask(question, { outputFormat, outputSchema }).finally(() => chat.close());
  }

  /** Interrupts whatever is running, waits for its cleanups, and releases everything. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([...this.#work, ...Array.from(this.#open, (opened) => opened.close())]);
    const services = await this.#services?.catch(() => undefined);
    await Promise.all([services?.store.close(), services?.network.close()]);
  }

  async #loadAgain({ specs, servers, cwd }: Invocation): Promise<LoadedProgram[]> {
    const services = await this.services();
    const programs: LoadedProgram[] = [];
    for (const spec of specs) {
      // Task paths may be relative to where the run was started.
      const loaded = await loadProgram(
        spec,
        { servers },
        { ...services, environment: { ...services.environment, cwd } },
      );
      if (!loaded.program) throw new DiagnosticError(loaded.diagnostics, loaded.sources);
      programs.push(loaded.program);
    }
    return programs;
  }

  #link(options: SessionOptions): ReturnType<typeof childController> {
    if (this.#closing.signal.aborted) throw new AlidadeError("runtime-closed", "This runtime is closed.");
    return childController(options.signal, this.#closing.signal);
  }

  async #track<Options extends SessionOptions, T>(
    options: Options,
    start: (options: Options & SessionOptions) => Promise<T>,
  ): Promise<T> {
    const controller = this.#link(options);
    const work = start({ ...options, signal: controller.signal });
    this.#work.add(work);
    return work.finally(() => {
      this.#work.delete(work);
      controller.release();
    });
  }

  async #hold<Options extends SessionOptions, T extends { close(): Promise<void> }>(
    options: Options,
    open: (options: Options) => Promise<T>,
  ): Promise<T> {
    const controller = this.#link(options);
    const opened = await this.#track(options, () => open({ ...options, signal: controller.signal })).catch(
      (error: unknown) => {
        controller.release();
        throw error;
      },
    );
    const close = opened.close.bind(opened);
    this.#open.add(opened);
    opened.close = () => {
      this.#open.delete(opened);
      controller.abort();
      controller.release();
      return close();
    };
    return opened;
  }
}

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  return new Runtime(options);
}
