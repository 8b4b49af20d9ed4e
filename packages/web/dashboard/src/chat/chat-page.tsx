import { MessageSquare, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import { useApi, useUser } from "../api/queries.js";
import { useCheck } from "../editor/check.js";
import { useFiles } from "../editor/folder.js";
import { useAddress, withQuery } from "../ui/address.js";
import { Field, FormButton } from "../ui/dialog.js";
import { PageHead } from "../ui/layout.js";
import { Picker } from "../ui/pickers.js";
import { Empty, Failure, Loaded, Loading } from "../ui/states.js";
import { ChatView } from "./chat-view.js";

function Unavailable({ title, href, children }: { title: string; href: string; children: ReactNode }): ReactNode {
  return (
    <div className="card">
      <Empty icon={MessageSquare} title={title} actions={<Link className="button" href={href}>Open the specs</Link>}>
        {children}
      </Empty>
    </div>
  );
}

function Chat({ projects }: { projects: string[] }): ReactNode {
  const [address, change] = useAddress();
  const [restarts, setRestarts] = useState(0);
  const isAdmin = useUser().role === "admin";
  const folder = { project: address.project ?? (isAdmin ? undefined : projects[0]), release: address.release };
  const files = useFiles(folder);
  const specs = files.data?.filter(({ kind }) => kind === "spec").map(({ path }) => path) ?? [];
  const spec = address.spec ?? specs[0];
  const { source, checked, isCurrent, error } = useCheck(folder, spec);
  const agents = checked?.agents.map(({ name }) => name) ?? [];
  const agent = address.agent ?? checked?.main ?? agents[0];
  const { model } = address;
  const editor = withQuery(folder.project ? `/projects/${folder.project}` : "/folder", { file: spec, release: folder.release });

  const body = (): ReactNode => {
    if (files.error ?? error) return <Failure error={files.error ?? error} />;
    if (files.isPending) return <Loading />;
    if (!source) return <Unavailable title="There is no spec here" href="/projects">Choose a project above, or create one.</Unavailable>;
    if (!checked || !isCurrent) return <Loading />;
    if (!checked.valid || agent === undefined) {
      const mistake = checked.diagnostics.find(({ severity }) => severity === "error");
      return <Unavailable title={`${spec} has ${mistake ? "mistakes" : "no agent"}`} href={editor}>{mistake?.message}</Unavailable>;
    }
    return <ChatView key={JSON.stringify([folder, spec, agent, model, restarts])} target={{ ...source, agent, model }} />;
  };
  return (
    <div className="stack narrow-page chat-target">
      <PageHead title="Chat" badge={<span className="muted">{folder.release ?? (source?.files && "with your unsaved edits")}</span>}>
        <FormButton label={model ?? "The spec's model"} title="Choose a model" confirm="Use" onSubmit={(field) => change({ model: field("model") || undefined })}>
          <Field label="Model" name="model" defaultValue={model} placeholder="provider/name" hint="Leave it empty for the spec's own." />
        </FormButton>
        <button className="button" onClick={() => setRestarts(restarts + 1)}><RotateCcw /> New chat</button>
      </PageHead>
      <div className="row">
        <Picker label="Project" none={isAdmin ? "The server's folder" : undefined} value={folder.project} options={projects} onChange={(project) => change({ project, release: undefined, spec: undefined, agent: undefined })} />
        {spec && <Picker label="Spec" value={spec} options={specs} onChange={(path) => change({ spec: path, agent: undefined })} />}
        {agent && <Picker label="Agent" value={agent} options={agents} onChange={(name) => change({ agent: name })} />}
      </div>
      {body()}
    </div>
  );
}

export function ChatPage(): ReactNode {
  const { role } = useUser();
  return (
    <Loaded query={useApi("GET /projects", {})}>
      {({ items }) => {
        const projects = items.filter((project) => project.role !== "viewer").map(({ name }) => name);
        if (role === "admin" || (role === "member" && projects.length > 0)) return <Chat projects={projects} />;
        return (
          <div className="stack narrow-page">
            <PageHead title="Chat" />
            <Unavailable title="There is no agent that you may ask" href="/projects">Chatting takes the member role, on this server and in a project.</Unavailable>
          </div>
        );
      }}
    </Loaded>
  );
}
