import { MessageSquare, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import { useApi, useUser } from "../api/queries.js";
import { useDrafts } from "../editor/drafts.js";
import { type Folder, sourceOf, useFiles } from "../editor/folder.js";
import { useAddress, withQuery } from "../ui/address.js";
import { Field, FormButton } from "../ui/dialog.js";
import { PageHead } from "../ui/layout.js";
import { Picker } from "../ui/pickers.js";
import { Empty, Loaded } from "../ui/states.js";
import { ChatView } from "./chat-view.js";

function Unavailable({ title, href, children }: { title: string; href: string; children: ReactNode }): ReactNode {
  return (
    <div className="card">
      <Empty
        icon={MessageSquare}
        title={title}
        actions={
          <Link className="button" href={href}>
            Open the specs
          </Link>
        }
      >
        {children}
      </Empty>
    </div>
  );
}

/** It keeps the spec as it was at first, so that an edit in another tab does not end the conversation. */
function SpecChat({ folder, spec, children }: { folder: Folder; spec: string; children: ReactNode }): ReactNode {
  const [address, change] = useAddress();
  const [source] = useState(sourceOf(folder, spec, useDrafts(folder).texts));
  const query = useApi(
    "POST /check",
    { body: source },
    { gcTime: 0, refetchOnWindowFocus: false, refetchOnReconnect: false },
  );
  const agents = query.data?.agents.map(({ name }) => name) ?? [];
  const agent = address.agent ?? query.data?.main ?? agents[0];
  const { model } = address;
  const editor = withQuery(folder.project ? `/projects/${folder.project}` : "/folder", {
    file: spec,
    release: folder.release,
  });
  return (
    <>
      <div className="row">
        {children}
        {agent && <Picker label="Agent" value={agent} options={agents} onChange={(name) => change({ agent: name })} />}
        <span className="muted">{folder.release ?? (source.files && "with your unsaved edits")}</span>
      </div>
      <Loaded query={query}>
        {({ valid, diagnostics }) =>
          valid && agent !== undefined ? (
            <ChatView key={`${agent} ${model}`} target={{ ...source, agent, model }} />
          ) : (
            <Unavailable title={`${spec} has ${valid ? "no agent" : "mistakes"}`} href={editor}>
              {diagnostics.find(({ severity }) => severity === "error")?.message}
            </Unavailable>
          )
        }
      </Loaded>
    </>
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
  const { model } = address;
  const projectPicker = (
    <Picker
      label="Project"
      none={isAdmin ? "The server's folder" : undefined}
      value={folder.project}
      options={projects}
      onChange={(project) => change({ project, release: undefined, spec: undefined, agent: undefined })}
    />
  );
  return (
    <div className="stack narrow-page chat-target">
      <PageHead title="Chat">
        <FormButton
          label={`Model: ${model ?? "the spec's own"}`}
          title="Choose a model"
          confirm="Use"
          onSubmit={(field) => change({ model: field("model") || undefined })}
        >
          <Field
            label="Model"
            name="model"
            defaultValue={model}
            placeholder="provider/name"
            hint="Leave it empty for the spec's own."
          />
        </FormButton>
        <button className="button" onClick={() => setRestarts(restarts + 1)}>
          <RotateCcw /> New chat
        </button>
      </PageHead>
      {spec === undefined ? (
        <>
          <div className="row">{projectPicker}</div>
          <Loaded query={files}>
            {() => (
              <Unavailable title="There is no spec here" href="/projects">
                Choose a project above, or create one.
              </Unavailable>
            )}
          </Loaded>
        </>
      ) : (
        <SpecChat key={JSON.stringify([folder, spec, restarts])} folder={folder} spec={spec}>
          {projectPicker}
          <Picker
            label="Spec"
            value={spec}
            options={specs}
            onChange={(path) => change({ spec: path, agent: undefined })}
          />
        </SpecChat>
      )}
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
            <Unavailable title="There is no agent that you may ask" href="/projects">
              Chatting takes the member role, on this server and in a project.
            </Unavailable>
          </div>
        );
      }}
    </Loaded>
  );
}
