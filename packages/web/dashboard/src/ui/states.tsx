import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Notice({
  tone = "neutral",
  children,
}: {
  tone?: "neutral" | "warning" | "error";
  children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : "note"}>
      {tone === "neutral" ? <Info /> : <CircleAlert />}
      <div className="grow">{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: Error | null | undefined }): ReactNode {
  return error && <Notice tone="error">{error.message}</Notice>;
}

export function Loading(): ReactNode {
  return (
    <div className="empty loading" role="status" aria-label="Loading">
      <LoaderCircle className="spinning" />
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Data that is already here stays in view when a refresh fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  return query.data === undefined ? <Unloaded query={query} /> : children(query.data);
}

export function Unloaded({ query }: { query: UseQueryResult }): ReactNode {
  if (!query.error) return <Loading />;
  const retry = (
    <button className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  );
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This could not be loaded" actions={retry}>
        {query.error.message}
      </Empty>
    </div>
  );
}
