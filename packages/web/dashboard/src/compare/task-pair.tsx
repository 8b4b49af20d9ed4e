import type { Comparison, Status } from "@alidade/core";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import { useApi } from "../api/queries.js";
import { TrialView } from "../trial/trial-view.js";
import { Badge } from "../ui/badge.js";
import { Picker } from "../ui/pickers.js";
import { Loaded, Notice } from "../ui/states.js";

interface Side {
  run: string;
  agent: string | undefined;
}

export type Sides = readonly [Side, Side];

type Change = Comparison["flipped"][number];

function Transcript({ run, trial }: { run: string; trial: string }): ReactNode {
  return (
    <Loaded query={useApi("GET /runs/{run}/trials/{trial}", { run, trial })}>
      {({ transcript }) => <TrialView transcript={transcript} isStacked />}
    </Loaded>
  );
}

/** Opens on a trial that shows the change. */
function Half({
  label,
  run,
  agent,
  change,
  telling,
}: Side & { label: string; change: Change; telling: Status }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  return (
    <section className="stack" aria-label={`Trial of ${label}`}>
      <Loaded query={useApi("GET /runs/{run}/trials", { run, query: { task: change.task, agent } })}>
        {({ items }) => {
          // The other run may name its benchmark differently.
          const own = items.filter(({ benchmark }) => benchmark === change.benchmark);
          const trials = own.length > 0 ? own : items;
          const trial =
            trials.find(({ id }) => id === chosen) ?? trials.find(({ status }) => status === telling) ?? trials[0];
          if (!trial) return <Notice>{label} has this task under another name.</Notice>;
          const options = trials.map((each) => ({
            value: each.id,
            label: `${each.agent}, attempt ${each.attempt}: ${each.status}`,
          }));
          return (
            <>
              <div className="row">
                <h2>{label}</h2>
                <Badge state={trial.status} />
                <Link className="link grow clipped" href={`/runs/${run}/trials/${trial.id}`}>
                  {trial.task}
                </Link>
                {trials.length > 1 && (
                  <Picker label={`Attempt of ${label}`} value={trial.id} options={options} onChange={setChosen} />
                )}
              </div>
              <Transcript run={run} trial={trial.id} />
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

export function TaskPair({ change, sides: [a, b] }: { change: Change; sides: Sides }): ReactNode {
  const isBetter = change.b > change.a;
  return (
    <div className="columns">
      <Half {...a} label="A" change={change} telling={isBetter ? "failed" : "passed"} />
      <Half {...b} label="B" change={change} telling={isBetter ? "passed" : "failed"} />
    </div>
  );
}
