import type { Status, TrialFilter } from "@alidade/core";
import { useMemo } from "react";

import { useAddress } from "../ui/address.js";

export type Filter = Pick<TrialFilter, keyof TrialFilter>;

/** A trial's page carries its list's filter, so that next and previous stay within it. */
export function useTrialFilter(): Filter {
  const [{ status, category, benchmark, agent, task, text }] = useAddress();
  return useMemo(
    () => ({ status: status as Status | undefined, category, benchmark, agent, task, text }),
    [status, category, benchmark, agent, task, text],
  );
}
