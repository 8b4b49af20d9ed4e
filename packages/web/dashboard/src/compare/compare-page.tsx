import { agentsOf, formatPercent, formatTime, titleOf } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";
import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { LARGEST_PAGE } from "../api/client.js";
import { useApi } from "../api/queries.js";
import { useAddress } from "../ui/address.js";
import { PageHead } from "../ui/layout.js";
import { Picker } from "../ui/pickers.js";
import { Empty, Loaded } from "../ui/states.js";
import { ComparisonView } from "./comparison.js";

function describeRun(run: Run): string {
  const { passed, trials } = run.counts;
  const score = trials > 0 ? formatPercent(passed / trials) : "no result";
  return [titleOf(run), score, formatTime(run.startedAt), run.id, agentsOf(run)].join(" · ");
}

function SidePicker({ side, runs }: { side: "A" | "B"; runs: Run[] }): ReactNode {
  const [address, change] = useAddress();
  const [runKey, agentKey] = [side.toLowerCase(), `agent${side}`];
  const id = address[runKey];
  const agents = runs.find((run) => run.id === id)?.header.agents.map(({ name }) => name) ?? [];
  return (
    <div className="card padded row side-picker">
      <b>{side === "A" ? "A, before" : "B, after"}</b>
      <Picker
        label={`Run ${side}`}
        none="Choose a run"
        value={id}
        options={runs.map((run) => ({ value: run.id, label: describeRun(run) }))}
        onChange={(value) => change({ [runKey]: value, [agentKey]: undefined, task: undefined, benchmark: undefined })}
      />
      {agents.length > 1 && (
        <Picker
          label={`Agent ${side}`}
          none="All agents"
          value={address[agentKey]}
          options={agents}
          onChange={(value) => change({ [agentKey]: value })}
        />
      )}
      {id && (
        <Link className="link" href={`/runs/${id}`}>
          Open
        </Link>
      )}
    </div>
  );
}

function Compared(query: { a: string; b: string; agentA?: string; agentB?: string }): ReactNode {
  const sides = [
    { run: query.a, agent: query.agentA },
    { run: query.b, agent: query.agentB },
  ] as const;
  return (
    <Loaded query={useApi("GET /compare", { query })}>
      {(comparison) => <ComparisonView comparison={comparison} sides={sides} />}
    </Loaded>
  );
}

export function ComparePage(): ReactNode {
  const [{ a, b, agentA, agentB }, change] = useAddress();
  const runs = useApi("GET /runs", { query: { limit: LARGEST_PAGE } }).data?.items ?? [];
  return (
    <div className="stack">
      <PageHead title="Compare" facts={["Task by task, leaving out errored trials"]}>
        <button
          className="button"
          disabled={!a && !b}
          onClick={() => change({ a: b, b: a, agentA: agentB, agentB: agentA })}
        >
          <ArrowLeftRight /> Swap
        </button>
      </PageHead>
      <div className="columns">
        <SidePicker side="A" runs={runs} />
        <SidePicker side="B" runs={runs} />
      </div>
      {a && b ? (
        <Compared a={a} b={b} agentA={agentA} agentB={agentB} />
      ) : (
        <div className="card">
          <Empty icon={GitCompareArrows} title="Choose two runs">
            To compare two agents of one run, choose that run on both sides.
          </Empty>
        </div>
      )}
    </div>
  );
}
