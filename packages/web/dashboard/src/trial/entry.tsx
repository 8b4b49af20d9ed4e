import {
  clip,
  counted,
  formatCost,
  formatDuration,
  isShownImage,
  totalTokens,
  type TranscriptEntry,
} from "@alidade/core/reports";
import { Bot, Globe, Info, type LucideIcon, Settings2, User, Wrench } from "lucide-react";
import type { ReactNode } from "react";

import { Facts } from "../ui/layout.js";
import { LongText } from "../ui/text.js";

const LONGEST_PREVIEW = 90;

const KINDS: Record<TranscriptEntry["kind"], { icon: LucideIcon; label: string }> = {
  system: { icon: Settings2, label: "System" },
  user: { icon: User, label: "User" },
  assistant: { icon: Bot, label: "Assistant" },
  tool: { icon: Wrench, label: "Tool" },
  lookup: { icon: Globe, label: "Look-up" },
  notice: { icon: Info, label: "Notice" },
};

function Folded({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <details>
      <summary className="muted clipped">{label}</summary>
      <LongText text={text} />
    </details>
  );
}

function Exchange({ request = "", text, isError }: Partial<TranscriptEntry> & { text: string }): ReactNode {
  return (
    <dl className="values">
      <dt>sent</dt>
      <dd>
        <LongText text={request} isCode />
      </dd>
      <dt>{isError ? "error" : "result"}</dt>
      <dd>
        <LongText text={text || "(empty)"} isCode />
      </dd>
    </dl>
  );
}

export type EntryProps = Pick<TranscriptEntry, "kind" | "text"> & Partial<TranscriptEntry> & { isWhole?: boolean };

export function Entry(entry: EntryProps): ReactNode {
  const { kind, name, text, path, isError, ms, usage, cost, request, reasoning, toolCalls = [], images = [] } = entry;
  const { icon: Icon, label } = KINDS[kind];
  const facts = [
    path,
    usage && counted(totalTokens(usage), "token"),
    !!cost && formatCost(cost),
    ms !== undefined && formatDuration(ms),
  ];
  return (
    <li className={`entry padded ${kind === "notice" ? "" : kind} ${isError ? "fault" : ""}`}>
      <span className="avatar">
        <Icon />
      </span>
      <div className="stack tight">
        <header className="row">
          <b>{label}</b>
          <code className="grow">{name}</code>
          <span className="small">
            <Facts items={facts} />
          </span>
        </header>
        {reasoning && <Folded label="Reasoning" text={reasoning} />}
        {request !== undefined ? (
          <Exchange {...entry} />
        ) : kind === "system" && text.length > LONGEST_PREVIEW ? (
          <Folded label={clip(text, LONGEST_PREVIEW)} text={text} />
        ) : (
          text && (entry.isWhole ? <div className="text">{text}</div> : <LongText text={text} />)
        )}
        {images.filter(isShownImage).map(({ mediaType, data }, index) => (
          <img key={index} alt={`An image from ${name}`} src={`data:${mediaType};base64,${data}`} />
        ))}
        {toolCalls.length > 0 && (
          <p className="muted text">
            Calls{" "}
            {toolCalls.map(({ id, name: tool }) => (
              <span key={id}>
                <code>{tool}</code>{" "}
              </span>
            ))}
          </p>
        )}
      </div>
    </li>
  );
}
