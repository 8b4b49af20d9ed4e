import type { Diagnostic } from "@alidade/dsl";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";

import { ApiError, call } from "../api/client.js";
import { useAddress } from "../ui/address.js";
import { FormButton } from "../ui/dialog.js";
import { Card } from "../ui/layout.js";
import { Failure, Notice, Unloaded } from "../ui/states.js";
import { CodeEditor, type Selection } from "./code-editor.js";
import type { Drafts } from "./drafts.js";
import { fileQuery, type Folder } from "./folder.js";

interface FilePaneProps {
  folder: Folder;
  path: string;
  drafts: Drafts;
  isReadOnly: boolean;
  diagnostics: readonly Diagnostic[] | undefined;
  selection: Selection | undefined;
  onSelected: () => void;
  children: ReactNode;
}

export function FilePane({
  folder,
  path,
  drafts,
  isReadOnly,
  diagnostics,
  selection,
  onSelected,
  children,
}: FilePaneProps): ReactNode {
  const queries = useQueryClient();
  const [, change] = useAddress();
  const query = useQuery(fileQuery(folder, path));
  const [keepError, setKeepError] = useState<Error>();
  const own = useMemo(() => diagnostics?.filter(({ file }) => file === path), [diagnostics, path]);
  const { project = "" } = folder;
  const isSaveable = project !== "" && !isReadOnly;
  const edited = drafts.texts[path];
  const shown = edited ?? query.data?.text;

  const save = useMutation({
    mutationFn: async ({ overwrites }: { overwrites: boolean }) => {
      const { text = "", replaces } = drafts.read(path) ?? {};
      const body = { text, replaces: overwrites ? undefined : replaces };
      const { hash } = await call("PUT /projects/{project}/file", { project, query: { path }, body });
      queries.setQueryData(fileQuery(folder, path).queryKey, { text, hash });
      const typedSince = drafts.read(path)?.text ?? text;
      drafts.write(path, typedSince === text ? undefined : { text: typedSince, replaces: hash });
    },
  });
  const edit = (text: string): void => {
    const isAsSaved = text === query.data?.text && !save.isPending;
    try {
      drafts.write(path, isAsSaved ? undefined : { text, replaces: drafts.read(path)?.replaces ?? query.data?.hash });
      setKeepError(undefined);
    } catch {
      setKeepError(
        new Error("The browser has no room to keep this edit. Save or discard other edits, or upload the file."),
      );
    }
  };
  const discard = (): void => {
    drafts.write(path, undefined);
    save.reset();
  };
  const remove = async (): Promise<void> => {
    await call("DELETE /projects/{project}/file", { project, query: { path } });
    discard();
    change({ file: undefined });
  };

  const actions = (
    <>
      {edited !== undefined && (
        <FormButton
          label={<Undo2 />}
          look="icon"
          title="Discard the edits"
          confirm="Discard"
          isDangerous
          onSubmit={discard}
        >
          <p>{path} goes back to its saved text.</p>
        </FormButton>
      )}
      {isSaveable && (
        <>
          <FormButton
            label={<Trash2 />}
            look="icon"
            title={`Delete ${path}`}
            confirm="Delete"
            isDangerous
            onSubmit={remove}
          >
            <p>Releases keep their own copy.</p>
          </FormButton>
          <button
            className="button"
            aria-keyshortcuts="Control+s"
            disabled={edited === undefined || save.isPending}
            onClick={() => save.mutate({ overwrites: false })}
          >
            {edited === undefined ? "Saved" : "Save"}
          </button>
        </>
      )}
    </>
  );
  return (
    <Card title={path} className="pane" aside={actions}>
      {save.error instanceof ApiError && save.error.status === 409 ? (
        <Notice tone="error">
          {save.error.message} Discard your edits to see that version, or{" "}
          <button className="plain link" onClick={() => save.mutate({ overwrites: true })}>
            overwrite it
          </button>
          .
        </Notice>
      ) : (
        <Failure error={save.error ?? keepError} />
      )}
      <div className="code">
        {shown === undefined ? (
          <Unloaded query={query} />
        ) : (
          <CodeEditor
            label={`Text of ${path}`}
            text={shown}
            isReadOnly={isReadOnly}
            diagnostics={own}
            selection={selection}
            onSelected={onSelected}
            onChange={edit}
          />
        )}
      </div>
      {children}
    </Card>
  );
}
