import type { Diagnostic } from "@alidade/dsl";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { Selection } from "./code-editor.js";

interface ProblemsProps {
  diagnostics: readonly Diagnostic[];
  /** A fix is offered only while its place is known to be right. */
  canFix: boolean;
  onSelect: (selection: Selection) => void;
}

/** The compiler puts names between backticks. */
function Message({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]*)`/).map((part, index) =>
    index % 2 === 1 ? (
      <code key={index} className="name">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

export function Problems({ diagnostics, canFix, onSelect }: ProblemsProps): ReactNode {
  return (
    <ul aria-label="Problems">
      {diagnostics.map((location, index) => {
        const { severity, message, file, line, column, suggestion: insert } = location;
        return (
          <li key={index}>
            <button className="plain grow" onClick={() => onSelect({ location })}>
              <span className={`toned ${severity}`} role="img" aria-label={severity}>
                {severity === "error" ? <CircleAlert /> : <TriangleAlert />}
              </span>{" "}
              <Message text={message} /> <code className="muted">{`${file}:${line}:${column}`}</code>
            </button>
            {canFix && insert !== undefined && (
              <button
                className="plain link"
                title={`Replace it with ${insert}`}
                onClick={() => onSelect({ location, insert })}
              >
                Fix
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
