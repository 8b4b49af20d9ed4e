import type { Invocation } from "@alidade/core";
import type { ReactNode } from "react";

import { useApi } from "../api/queries.js";
import { Card } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { LongText } from "../ui/text.js";

export function Inputs({ run, invocation }: { run: string; invocation: Invocation }): ReactNode {
  return (
    <Loaded query={useApi("GET /runs/{run}/provenance", { run })}>
      {({ alidade, llms, agents, servers, benchmarks, plugins }) => (
        <div className="columns">
          {Object.entries({
            Models: llms,
            Agents: agents,
            Servers: servers,
            Benchmarks: benchmarks,
            Invocation: invocation,
            Versions: { alidade, plugins },
          }).map(([title, value]) => (
            <Card key={title} title={title}>
              <div className="padded">
                <LongText text={JSON.stringify(value, null, 2)} isCode />
              </div>
            </Card>
          ))}
        </div>
      )}
    </Loaded>
  );
}
