import { counted, type Transcript } from "@alidade/core/reports";
import { type ReactNode, useState } from "react";

import { Card } from "../ui/layout.js";
import { Notice } from "../ui/states.js";
import { CopyButton, LongText } from "../ui/text.js";
import { Checks } from "./checks.js";
import { Entry } from "./entry.js";
import { Timeline } from "./timeline.js";

function Entries({ entries, tries }: Transcript): ReactNode {
  const [sought, setSought] = useState("");
  const shown = entries
    .map((entry, index) => ({ entry, index }))
    .filter(({ entry: { name, request, reasoning, text } }) =>
      [name, request, reasoning, text].some((part) => part?.toLowerCase().includes(sought.toLowerCase())),
    );
  const hasSpans = entries.some(({ path }) => path !== entries[0]?.path);
  const aside = (
    <>
      {tries > 1 && <span className="muted small">the last of {tries} tries</span>}
      <input
        type="search"
        aria-label="Find in the transcript"
        aria-keyshortcuts="/"
        placeholder="Find"
        value={sought}
        onChange={(event) => setSought(event.target.value)}
      />
    </>
  );
  return (
    <Card title="Transcript" aside={aside}>
      <ol className="divided">
        {shown.map(({ entry, index }) => (
          <Entry key={index} {...entry} path={hasSpans ? entry.path : ""} />
        ))}
      </ol>
      {shown.length === 0 && (
        <p className="padded muted">
          {sought ? `None of ${counted(entries.length, "message")} has that text.` : "Nothing has been said."}
        </p>
      )}
    </Card>
  );
}

export function TrialView({
  transcript,
  isStacked = false,
}: {
  transcript: Transcript;
  isStacked?: boolean;
}): ReactNode {
  const { question, timeline, result } = transcript;
  const answer = result?.answer ?? undefined;
  return (
    <div className={`trial ${isStacked ? "stacked" : ""}`}>
      <div className="stack">
        {result?.error && (
          <Notice tone="error">
            <b>{result.error.code}</b> {result.error.message}
          </Notice>
        )}
        <Card title="Question">
          <div className="padded">
            <LongText text={question} />
          </div>
        </Card>
        {result && (
          <Card title="Answer" aside={answer !== undefined && <CopyButton text={answer} label="Copy the answer" />}>
            <div className="padded">
              {answer === undefined ? (
                <span className="muted">There is no answer. Stop: {result.stop}.</span>
              ) : (
                <LongText text={answer} isCode />
              )}
            </div>
          </Card>
        )}
        {result && result.checks.length > 0 && <Checks checks={result.checks} />}
      </div>
      <div className="stack">
        {timeline.length > 0 && <Timeline rows={timeline} />}
        <Entries {...transcript} />
      </div>
    </div>
  );
}
