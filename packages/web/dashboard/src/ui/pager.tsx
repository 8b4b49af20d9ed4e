import { formatCount } from "@alidade/core/reports";
import type { ReactNode } from "react";

import { useAddress } from "./address.js";

export const PAGE_LENGTH = 50;

export function useOffset(): number {
  const [{ offset }] = useAddress();
  return Math.max(0, Math.trunc(Number(offset)) || 0);
}

export function Pager({ total }: { total: number }): ReactNode {
  const [, change] = useAddress();
  const offset = useOffset();
  if (total <= PAGE_LENGTH && offset === 0) return null;
  const end = Math.min(offset + PAGE_LENGTH, total);
  const previous = Math.min(offset, total) - PAGE_LENGTH;
  return (
    <nav className="row" aria-label="Pages">
      <span className="muted small">
        {formatCount(Math.min(offset + 1, total))} to {formatCount(end)} of {formatCount(total)}
      </span>
      <button
        className="button"
        disabled={offset === 0}
        onClick={() => change({ offset: previous > 0 ? previous : undefined })}
      >
        Previous
      </button>
      <button className="button" disabled={end === total} onClick={() => change({ offset: end })}>
        Next
      </button>
    </nav>
  );
}
