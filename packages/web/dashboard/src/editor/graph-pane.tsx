import type { Location } from "@alidade/dsl";
import { Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Reply } from "../api/client.js";
import { useAddress } from "../ui/address.js";
import { Card } from "../ui/layout.js";
import { Picker } from "../ui/pickers.js";
import { Empty } from "../ui/states.js";
import { CopyButton } from "../ui/text.js";
import { GraphView } from "./graph-view.js";

type Checked = Reply<"POST /check">;

/** While the spec has mistakes, the last graph stays in view, dimmed. */
export function GraphPane({
  checked,
  onReveal,
}: {
  checked: Checked | undefined;
  onReveal: (location: Location) => void;
}): ReactNode {
  const [{ agent }, change] = useAddress();
  const [valid, setValid] = useState<Checked>();
  if (checked?.valid && checked !== valid) setValid(checked);
  const { agents = [], main } = valid ?? {};
  const shown = agents.find(({ name }) => name === agent) ?? agents.find(({ name }) => name === main) ?? agents[0];
  const aside = shown && (
    <>
      <Picker
        label="Agent"
        value={shown.name}
        options={agents.map(({ name, type }) => ({ value: name, label: `${name} (${type})` }))}
        onChange={(name) => change({ agent: name })}
      />
      <CopyButton text={shown.mermaid} label="Copy as Mermaid" />
    </>
  );
  return (
    <Card title="Graph" className="pane grow" aside={aside}>
      {shown ? (
        <GraphView graph={shown.graph} isStale={checked?.valid === false} onReveal={onReveal} />
      ) : (
        <Empty icon={Workflow} title="No graph yet">
          It is drawn once the spec compiles and has an agent or a workflow.
        </Empty>
      )}
    </Card>
  );
}
