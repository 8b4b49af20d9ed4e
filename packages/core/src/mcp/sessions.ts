import { isDeepStrictEqual } from "node:util";

import type { Isolation } from "@alidade/dsl/spec";

import { AlidadeError } from "../errors.js";
import type { Connector } from "./connector.js";
import { type Target, targetOf } from "./launch.js";
import { type Caller, Link } from "./link.js";
import type { ServerPlan, ServerProfile, ServerSession, TrialPlace } from "./pool-contract.js";
import type { ServerTool } from "./tools.js";

/** Gives each trial the shared link to a server or one of its own, and ends them. */
export class Sessions {
  private readonly links = new Set<Link>();
  private readonly shared: Link | undefined;
  /** Started for whichever trial comes next. */
  private spare: Link | undefined;
  private readonly lists = new WeakMap<readonly ServerTool[], readonly ServerTool[]>();
  private isClosed = false;

  constructor(
    private readonly plan: ServerPlan,
    private readonly connector: Connector,
    private readonly isolation: Isolation,
    private readonly profile: ServerProfile | undefined,
    inspected: Link | undefined,
  ) {
    if (inspected) this.links.add(inspected);
    if (isolation === "shared") this.shared = inspected;
    else this.spare = inspected;
  }

  open(trial: TrialPlace): ServerSession {
    const { plan, profile } = this;
    let link = plan.hasActions ? undefined : this.shared;
    let isClosed = false;
    const endings: Promise<void>[] = [];

    const currentLink = (): Link => {
      if (isClosed || this.isClosed) throw new AlidadeError("server-failed", `Server "${plan.name}" was closed.`);
      // Only an action can change what the launch expands to.
      if (link && !plan.hasActions) return link;
      const target = targetOf(plan, trial);
      if (link && isDeepStrictEqual(link.target, target)) return link;
      if (link) endings.push(this.release(link));
      return (link = this.linkTo(target));
    };
    const caller: Caller = {
      notice: (code, message) => trial.notice(code, message),
      waiting: (wait) => trial.waiting(wait),
      variables: () => {
        const own = link?.target.transport === "in-process" && plan.declaration ? link.target.env : undefined;
        return own ? { ...trial.variables(), ...own } : trial.variables();
      },
    };

    // With nothing to prepare, the server starts now and the first model call, on the inspected tools, overlaps it.
    let expected = this.isolation === "trial" && !plan.hasActions ? profile?.tools : undefined;
    if (expected && !this.isClosed) currentLink().warmUp();

    return {
      listTools: async (signal) => {
        const current = currentLink();
        if (expected && !current.isReady && !current.hasFailed) return expected;
        expected = undefined;
        return this.canonical(await current.listTools(signal, caller));
      },
      callTool: async (name, args, signal) => await currentLink().callTool(name, args, signal, caller),
      close: async () => {
        if (link && !isClosed) endings.push(this.release(link));
        isClosed = true;
        await Promise.all(endings);
      },
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.links].map((link) => link.close()));
    this.links.clear();
  }

  private linkTo(target: Target): Link {
    if (this.shared && isDeepStrictEqual(this.shared.target, target)) return this.shared;
    let link: Link | undefined;
    if (this.spare && isDeepStrictEqual(this.spare.target, target)) {
      link = this.spare;
      this.spare = this.create(target).warmUp();
    }
    // A spare that died while it waited holds nothing of this trial's, so it may start again unremarked.
    if (link?.hasFailed) {
      void this.release(link);
      link = undefined;
    }
    link ??= this.create(target);
    link.isPrivate = true;
    return link;
  }

  private create(target: Target): Link {
    const link = new Link(this.connector, target);
    this.links.add(link);
    return link;
  }

  private async release(link: Link): Promise<void> {
    if (link === this.shared) return;
    await link.close();
    this.links.delete(link);
  }

  /** The inspected array wherever a list equals it, since what is made from a tool list is cached by identity. */
  private canonical(tools: readonly ServerTool[]): readonly ServerTool[] {
    let known = this.lists.get(tools);
    if (!known) {
      known = this.profile && isDeepStrictEqual(tools, this.profile.tools) ? this.profile.tools : tools;
      this.lists.set(tools, known);
    }
    return known;
  }
}
