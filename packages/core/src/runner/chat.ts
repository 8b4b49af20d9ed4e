import { closest } from "@alidade/dsl";

import type { AgentInput } from "../effects/scope.js";
import { TrialEffects } from "../effects/trial-effects.js";
import { AlidadeError, type ErrorRecord, invalidInput, isAlidadeError, toErrorRecord } from "../errors.js";
import type { TrialResult } from "../journal/results.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { Message } from "../model/messages.js";
import type { Services } from "../services.js";
import type { ChatOptions } from "./options.js";
import { checkServers, refuseIfAny, warmUp } from "./preflight/preflight.js";
import { ALL_LIVE, Requirements } from "./preflight/requirements.js";
import { Session } from "./session.js";
import { serverUsesOf, subjectOf } from "./planning/subject.js";
import { ask, lockFor } from "./trial/trial.js";

export type Answer = Pick<
  TrialResult,
  "answer" | "stop" | "usage" | "cost" | "turns" | "callsPerTurn" | "tools" | "ms"
>;

export type QuestionOptions = Pick<AgentInput, "outputFormat" | "outputSchema"> & { signal?: AbortSignal | undefined };

/** A conversation with one agent. Its servers keep their state until it is closed, and nothing is stored. */
export interface Chat {
  agent: string;
  /** Earlier questions and answers go with it. A fault throws; an agent that gives up has a `stop` and no answer. */
  ask(question: string, options?: QuestionOptions): Promise<Answer>;
  close(): Promise<void>;
}

function entryPoint({ agents, main, file }: LoadedProgram, wanted = main): string {
  if (wanted !== undefined && agents.has(wanted)) return wanted;
  const names = [...agents.keys()];
  const near = wanted && closest(wanted, names);
  const problem = wanted === undefined ? "does not say which agent is the main one" : `has no agent \`${wanted}\``;
  const hint = near
    ? `Did you mean \`${near}\`?`
    : names.length > 0
      ? `Name one of: ${names.join(", ")}.`
      : "It declares none.";
  throw invalidInput("unknown-agent", `${file} ${problem}. ${hint}`);
}

function raise({ code, message }: ErrorRecord): never {
  throw new AlidadeError(code, message);
}

export async function openChat(services: Services, program: LoadedProgram, options: ChatOptions): Promise<Chat> {
  const subject = subjectOf(program, entryPoint(program, options.agent), options.model);
  const uses = serverUsesOf(subject, undefined);
  const session = new Session(services, { ...options, isStored: false });
  const { redactor, signal } = session.effects;
  let unlock: () => Promise<void>;
  try {
    const requirements = new Requirements(session, ALL_LIVE);
    requirements.addSubject(subject, uses);
    refuseIfAny(requirements.finish(), [program]);
    warmUp(requirements);
    await checkServers(session);
    if (session.error) raise(session.error);
    unlock = await lockFor(
      session,
      { subject, uses, lookUpUses: [], needs: { checks: [], actions: [], judges: [] } },
      signal,
    );
    await session.open();
  } catch (error) {
    await session.close();
    throw error;
  }
  const trial = new TrialEffects(session.effects, {
    id: "chat",
    rank: 0,
    program: subject.program,
    directory: session.directoryOf("chat"),
    server: ({ name }) => session.servers.handle(program, name),
  });
  const history: Message[] = [];

  const answerOf = async (
    question: string,
    { signal, ...format }: QuestionOptions,
  ): Promise<Pick<Answer, "answer" | "stop">> => {
    try {
      const { text, stop = "answered" } = await ask(
        trial,
        subject.agent,
        { question, ...format, history: [...history] },
        undefined,
        signal,
      );
      if (stop !== "answered") return { answer: null, stop };
      history.push({ role: "user", text: question }, { role: "assistant", text, toolCalls: [] });
      return { answer: redactor.text(text), stop };
    } catch (error) {
      if (isAlidadeError(error) && error.stop) return { answer: null, stop: error.stop };
      signal?.throwIfAborted();
      options.signal?.throwIfAborted();
      return raise(session.error ?? redactor.record(toErrorRecord(error)));
    }
  };
  let closing: Promise<void> | undefined;
  return {
    agent: subject.agent,
    async ask(question, questionOptions = {}) {
      trial.beginQuestion();
      const startedAt = trial.stopwatch.ms;
      const answer = await answerOf(question, questionOptions);
      return { ...answer, ...trial.tally.figures(), ms: Math.round(trial.stopwatch.ms - startedAt) };
    },
    close: () =>
      (closing ??= trial
        .close()
        .finally(unlock)
        .finally(() => session.close())),
  };
}
