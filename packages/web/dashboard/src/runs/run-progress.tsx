import { formatCount } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";
import type { ReactNode } from "react";

import { Progress } from "../charts/bars.js";

export function RunProgress({ run }: { run: Run }): ReactNode {
  const { counts, header } = run;
  return (
    <div className="row">
      <span className="grow">
        <Progress counts={counts} planned={header.planned} />
      </span>
      <span className="muted small number tally">
        {formatCount(counts.trials)} / {formatCount(header.planned)}
      </span>
    </div>
  );
}
