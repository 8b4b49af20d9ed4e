import { clip, formatCount, formatTime } from "@alidade/core/reports";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";

const FIRST_SHOWN = 3000;

/** Text from a model, a tool or a user. A long one is cut until the reader asks for the rest. */
export function LongText({ text, isCode = false }: { text: string; isCode?: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const Block = isCode ? "pre" : "div";
  return (
    <>
      <Block className="text">{isWhole ? text : clip(text, FIRST_SHOWN)}</Block>
      {text.length > FIRST_SHOWN && (
        <button className="plain link small" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : `Show all ${formatCount(text.length)} characters`}
        </button>
      )}
    </>
  );
}

const LOCAL_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Time({ at }: { at: number }): ReactNode {
  return <time title={formatTime(at)}>{LOCAL_TIME.format(at)}</time>;
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  // Browsers give the clipboard only to HTTPS and loopback pages.
  if (!isSecureContext) return null;
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={label}
      title={label}
      onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}
    >
      {copied === text ? <Check /> : <Copy />}
    </button>
  );
}
