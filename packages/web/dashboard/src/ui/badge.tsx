import type { Comparison, RunStatus, Status } from "@alidade/core";
import {
  Check,
  Equal,
  LoaderCircle,
  type LucideIcon,
  Pause,
  Square,
  TrendingDown,
  TrendingUp,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactNode } from "react";

type State = Status | RunStatus | Comparison["verdict"];

const ICONS: Record<State, LucideIcon> = {
  passed: Check,
  failed: X,
  errored: TriangleAlert,
  running: LoaderCircle,
  finished: Check,
  stopped: Square,
  interrupted: Pause,
  better: TrendingUp,
  worse: TrendingDown,
  inconclusive: Equal,
};

export function Badge({ state }: { state: State }): ReactNode {
  const Icon = ICONS[state];
  return (
    <span className={`badge ${state}`}>
      <Icon className={state === "running" ? "spinning" : ""} />
      {state}
    </span>
  );
}
