import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";

import { Empty } from "../ui/states.js";

interface BoundaryProps {
  path: string;
  children: ReactNode;
}

/** Keeps the rest of the dashboard usable when a page throws, as after an upgrade has replaced its code. */
export class Boundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate({ path }: BoundaryProps): void {
    if (this.state.error && path !== this.props.path) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const reload = (
      <button className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Empty icon={CircleAlert} title="This page could not be shown" actions={reload}>
        {this.state.error.message}
      </Empty>
    );
  }
}
