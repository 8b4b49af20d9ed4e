import { formatPercent } from "@alidade/core/reports";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { withQuery } from "../ui/address.js";
import { Card, DataTable } from "../ui/layout.js";
import type { Standing } from "./standings.js";

const DEEPEST_TINT = 42;

function Cell({ standing: { run, agent, categories }, category }: { standing: Standing; category: string }): ReactNode {
  const rate = categories.find(({ name }) => name === category)?.successRate;
  if (rate === undefined) return null;
  const background = `color-mix(in srgb, var(--accent) ${rate ** 2 * DEEPEST_TINT}%, var(--sunken))`;
  return (
    <Link href={withQuery(`/runs/${run.id}/trials`, { agent, category })} style={{ background }}>
      {formatPercent(rate)}
    </Link>
  );
}

export function CategoryGrid({ standings }: { standings: Standing[] }): ReactNode {
  const categories = [...new Set(standings.flatMap((each) => each.categories.map(({ name }) => name)))].sort();
  if (categories.length === 0) return null;
  return (
    <Card title="Success by category" aside="columns are ranks" className="category-grid">
      <DataTable
        rows={categories}
        columns={[
          { title: "Category", cell: (category) => category || "(none)" },
          ...standings.map((standing, index) => ({
            title: `#${index + 1}`,
            className: "heat",
            cell: (category: string) => <Cell standing={standing} category={category} />,
          })),
        ]}
      />
    </Card>
  );
}
