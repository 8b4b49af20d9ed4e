import type { Diagnostic } from "@alidade/dsl";
import { File, FileCode, FilePlus, ListChecks, Upload } from "lucide-react";
import { memo, type ReactNode, useRef } from "react";
import { Link, useLocation } from "wouter";

import { call } from "../api/client.js";
import { useAddress, withQuery } from "../ui/address.js";
import { Field, type Fields, FormButton } from "../ui/dialog.js";
import { Card } from "../ui/layout.js";
import type { Listed } from "./folder.js";

const ICONS = { spec: FileCode, tasks: ListChecks, other: File };

const BY_NAME = new Intl.Collator(undefined, { numeric: true }).compare;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

async function textOf(file: globalThis.File): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 and upload it again.`);
  }
}

function AddButtons({ project }: { project: string }): ReactNode {
  const [, change] = useAddress();
  const picked = useRef<HTMLInputElement>(null);
  const add = async (path: string, text: string): Promise<void> => {
    await call("PUT /projects/{project}/file", { project, query: { path }, body: { text, replaces: null } });
    change({ file: path });
  };
  const upload = async (field: Fields): Promise<void> => {
    const prefix = field("folder").replace(/(?<=[^/])$/, "/");
    const files = await Promise.all(
      [...(picked.current?.files ?? [])].map(async (file) => [file.name, await textOf(file)] as const),
    );
    for (const [name, text] of files) await add(prefix + name, text);
  };
  return (
    <span>
      <FormButton
        label={<FilePlus />}
        look="icon"
        title="New file"
        confirm="Create"
        onSubmit={(field) => add(field("path"), "")}
      >
        <Field label="Path" name="path" required placeholder="tasks/capital.yaml" />
      </FormButton>
      <FormButton label={<Upload />} look="icon" title="Upload files" confirm="Upload" onSubmit={upload}>
        <Field label="Files" type="file" multiple required ref={picked} />
        <Field label="Into the folder" name="folder" placeholder="tasks" />
      </FormButton>
    </span>
  );
}

interface FileListProps {
  files: Listed[];
  open: string | undefined;
  spec: string | undefined;
  edited: string[];
  diagnostics: readonly Diagnostic[] | undefined;
  /** The project that files may be added to. */
  addTo: string | undefined;
}

export const FileList = memo(function FileList({
  files,
  open,
  spec,
  edited,
  diagnostics,
  addTo,
}: FileListProps): ReactNode {
  const [page] = useLocation();
  const [address] = useAddress();
  const sorted = files.toSorted((a, b) => BY_NAME(folderOf(a.path), folderOf(b.path)) || BY_NAME(a.path, b.path));
  const faulty = new Set(diagnostics?.filter(({ severity }) => severity === "error").map(({ file }) => file));
  return (
    <Card title="Files" className="pane" aside={addTo !== undefined && <AddButtons project={addTo} />}>
      <ul className="files scroll">
        {sorted.map(({ path, kind }, index) => {
          const folder = folderOf(path);
          const Icon = ICONS[kind];
          const href = withQuery(page, {
            ...address,
            file: path,
            spec: kind === "spec" ? undefined : spec,
            agent: undefined,
          });
          return (
            <li key={path}>
              {folder !== folderOf(sorted[index - 1]?.path ?? "") && (
                <h3 className="clipped" title={folder}>
                  {folder}
                </h3>
              )}
              <Link href={href} title={path} aria-current={path === open ? "true" : undefined} data-row>
                <Icon />
                <span className={`clipped grow ${faulty.has(path) ? "toned error" : ""}`}>
                  {path.slice(folder.length)}
                </span>
                {edited.includes(path) && (
                  <span className="toned running" role="img" aria-label="edited">
                    ●
                  </span>
                )}
              </Link>
            </li>
          );
        })}
      </ul>
    </Card>
  );
});
