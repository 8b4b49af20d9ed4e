import type { CheckResult } from "@alidade/core";
import type { ReactNode } from "react";

import { Badge } from "../ui/badge.js";
import { Card } from "../ui/layout.js";
import { LongText } from "../ui/text.js";

function Value({ label, text }: { label: string; text: string | undefined }): ReactNode {
  if (text === undefined) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <LongText text={text} isCode />
      </dd>
    </>
  );
}

export function Checks({ checks }: { checks: CheckResult[] }): ReactNode {
  const passed = checks.filter(({ status }) => status === "passed").length;
  return (
    <Card title="Checks" aside={`${passed} of ${checks.length} passed`}>
      <ol className="divided">
        {checks.map(({ status, desc, func, op, reason, got, expected }, index) => (
          <li key={index} className="check padded">
            <Badge state={status} />
            <div className="stack tight">
              {desc && <b>{desc}</b>}
              <code>
                {func} <b>{op}</b>
              </code>
              {reason && (
                <div className={status === "passed" ? "muted" : `toned ${status}`}>
                  <LongText text={reason} />
                </div>
              )}
              <dl className="values">
                <Value label="got" text={got} />
                <Value label="expected" text={expected} />
              </dl>
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
