import type { Figure, Table } from "@alidade/core/reports";
import { type ReactNode, useId } from "react";
import { Link, useLocation } from "wouter";

export interface Destination {
  label: string;
  href: string;
}

interface PageHeadProps {
  title: string;
  crumbs?: Destination[];
  badge?: ReactNode;
  facts?: ReactNode[];
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHead({ title, crumbs, badge, facts, children }: PageHeadProps): ReactNode {
  return (
    <header className="page-head">
      <title>{`${title} · Alidade`}</title>
      <div className="stack">
        {crumbs && (
          <nav className="crumbs" aria-label="Breadcrumbs">
            {crumbs.map(({ label, href }, index) => (
              <Link key={href} href={href} aria-keyshortcuts={index === crumbs.length - 1 ? "u" : undefined}>
                {label}
              </Link>
            ))}
          </nav>
        )}
        <div className="row">
          <h1>{title}</h1>
          {badge}
        </div>
        {facts && <Facts items={facts} />}
      </div>
      {children && <div className="row">{children}</div>}
    </header>
  );
}

export function Facts({ items }: { items: ReactNode[] }): ReactNode {
  return (
    <span className="facts">
      {items.filter(Boolean).map((item, index) => (
        <span key={index}>{item}</span>
      ))}
    </span>
  );
}

interface CardProps {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, className = "", children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className={`card ${className}`} aria-labelledby={id}>
      <header>
        <h2 id={id} className="clipped">
          {title}
        </h2>
        {typeof aside === "string" ? <span className="muted small">{aside}</span> : aside}
      </header>
      {children}
    </section>
  );
}

export function Tabs({ tabs }: { tabs: Destination[] }): ReactNode {
  const [path] = useLocation();
  return (
    <nav className="tabs" aria-label="Views">
      {tabs.map(({ label, href }) => (
        <Link key={href} href={href} aria-current={href === path ? "page" : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function Figures({ figures, tone = "" }: { figures: Figure[]; tone?: string }): ReactNode {
  return (
    <dl className={`card figures ${tone}`}>
      {figures.map(({ label, value, detail }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
          <dd>{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column<Row> {
  title: string;
  className?: string;
  cell: (row: Row, index: number) => ReactNode;
}

interface DataTableProps<Row> {
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  keyOf?: (row: Row) => string;
}

export function DataTable<Row>({ columns, rows, keyOf }: DataTableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="scroll">
      <table>
        <thead>
          <tr>
            {shown.map(({ title, className }, at) => (
              <th key={at} scope="col" className={className}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? index}>
              {shown.map(({ cell, className }, at) => (
                <td key={at} className={className}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** One of the tables that every report has. */
export function ReportTable({ table: { title, columns, rows } }: { table: Table }): ReactNode {
  return (
    <Card title={title}>
      <DataTable
        rows={rows}
        columns={columns.map((name, at) => ({
          title: name,
          className: at > 0 ? "number" : "",
          cell: (row: string[]) => row[at],
        }))}
      />
    </Card>
  );
}
