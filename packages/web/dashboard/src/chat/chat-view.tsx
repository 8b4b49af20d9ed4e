import { counted, entriesOf } from "@alidade/core/reports";
import type { BodyOf } from "@alidade/web/contract";
import { LoaderCircle, MessageSquare, SendHorizontal, Square } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";

import { Entry } from "../trial/entry.js";
import { Empty } from "../ui/states.js";
import { type Turn, useConversation } from "./conversation.js";

/** A reader this close to the end is following it. */
const FOLLOWING_PX = 60;

const TurnView = memo(function TurnView({ turn, agent }: { turn: Turn; agent: string }): ReactNode {
  const { question, events, writing, answer, error } = turn;
  const entries = useMemo(() => entriesOf(events), [events]);
  const steps = entries.filter(
    ({ kind, text }) =>
      kind !== "system" && kind !== "user" && (kind !== "assistant" || (text !== "" && text !== answer?.answer)),
  );
  const stepList = steps.map((step, index) => <Entry key={index} {...step} />);
  const isOver = answer !== undefined || error !== undefined;
  return (
    <>
      <Entry kind="user" text={question} />
      {isOver
        ? steps.length > 0 && (
            <li>
              <details>
                <summary className="muted steps">{counted(steps.length, "step")}</summary>
                <ol className="divided">{stepList}</ol>
              </details>
            </li>
          )
        : stepList}
      {Object.entries(writing).map(([path, text]) => (
        <Entry key={path} kind="assistant" name={agent} text={text} isWhole />
      ))}
      {answer && (
        <Entry
          kind="assistant"
          name={agent}
          text={answer.answer ?? `There is no answer. Stop: ${answer.stop}.`}
          usage={answer.usage}
          cost={answer.cost}
          ms={answer.ms}
          isError={answer.answer === null}
          isWhole
        />
      )}
      {error !== undefined && <Entry kind="notice" text={error} isError />}
      {!isOver && (
        <li className="padded muted" role="status" aria-label="Answering">
          <LoaderCircle className="spinning" />
        </li>
      )}
    </>
  );
});

export function ChatView({ target }: { target: BodyOf<"openChat"> & { agent: string } }): ReactNode {
  const { turns, isBusy, ask, stop } = useConversation(target);
  const [question, setQuestion] = useState("");
  const log = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [turns]);
  return (
    <div className="card chat fills">
      <div
        ref={log}
        className="scroll"
        role="log"
        aria-busy={isBusy}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOWING_PX)
        }
      >
        {turns.length === 0 && (
          <Empty icon={MessageSquare} title={`Ask ${target.agent}`}>
            Its tools really run. Nothing that is said here is stored.
          </Empty>
        )}
        <ol className="divided">
          {turns.map((turn, index) => (
            <TurnView key={index} turn={turn} agent={target.agent} />
          ))}
        </ol>
      </div>
      <form
        className="row padded"
        onSubmit={(event) => {
          event.preventDefault();
          if (isBusy || question.trim() === "") return;
          isFollowing.current = true;
          void ask(question);
          setQuestion("");
        }}
      >
        <textarea
          className="grow"
          rows={1}
          aria-label="Question"
          placeholder="Ask a question. Shift+Enter starts a new line."
          value={question}
          onChange={({ target: { value } }) => setQuestion(value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        {isBusy ? (
          <button key="stop" type="button" className="button" onClick={stop}>
            <Square /> Stop
          </button>
        ) : (
          <button className="button primary" disabled={question.trim() === ""}>
            <SendHorizontal /> Send
          </button>
        )}
      </form>
    </div>
  );
}
