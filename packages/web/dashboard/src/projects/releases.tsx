import { Tag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { call } from "../api/client.js";
import { useApi } from "../api/queries.js";
import { useDrafts } from "../editor/drafts.js";
import { withQuery } from "../ui/address.js";
import { Field, FormButton } from "../ui/dialog.js";
import { Card, DataTable } from "../ui/layout.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { Time } from "../ui/text.js";

export function Releases({ project, canWrite }: { project: string; canWrite: boolean }): ReactNode {
  const unsaved = Object.keys(useDrafts({ project }).texts);
  const add = canWrite && (
    <FormButton
      label={
        <>
          <Tag /> Tag a release
        </>
      }
      title="Tag a release"
      confirm="Tag"
      onSubmit={(field) =>
        call("POST /projects/{project}/releases", { project, body: { tag: field("tag"), notes: field("notes") } })
      }
    >
      {unsaved.length > 0 && (
        <Notice tone="warning">Your unsaved edits to {unsaved.join(", ")} will not be in it.</Notice>
      )}
      <Field label="Tag" name="tag" required placeholder="v1" />
      <Field label="Notes" name="notes" />
    </FormButton>
  );
  return (
    <Card title="Releases" aside={add}>
      <Loaded query={useApi("GET /projects/{project}/releases", { project })}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Tag} title="No releases yet">
              A release fixes the saved files under a tag, so that they can be run again as they were.
            </Empty>
          ) : (
            <DataTable
              rows={items}
              columns={[
                {
                  title: "Tag",
                  cell: ({ tag }) => (
                    <Link className="link" href={withQuery(`/projects/${project}`, { release: tag })} data-row>
                      {tag}
                    </Link>
                  ),
                },
                { title: "Notes", cell: ({ notes }) => notes },
                { title: "By", cell: ({ createdBy }) => createdBy },
                { title: "Tagged", className: "number muted", cell: ({ createdAt }) => <Time at={createdAt} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
