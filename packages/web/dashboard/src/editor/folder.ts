import type { ProjectFile, Source } from "@alidade/web/contract";
import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";

import { call } from "../api/client.js";

/** A project, a release of one or, with neither, the folder that the server was started in. */
export type Folder = Pick<Source, "project" | "release">;

export type Listed = Pick<ProjectFile, "path" | "kind">;

export interface Saved {
  text: string;
  hash?: string;
}

export function useFiles({ project, release }: Folder): UseQueryResult<Listed[]> {
  return useQuery({
    queryKey: ["files", project, release],
    queryFn: async (): Promise<Listed[]> =>
      project === undefined
        ? (await call("GET /local/specs", {})).items.map(({ path }) => ({ path, kind: "spec" }))
        : (await call("GET /projects/{project}/files", { project, query: { release } })).items,
  });
}

export function fileQuery({ project, release }: Folder, path: string): UseQueryOptions<Saved> {
  return {
    queryKey: ["file", project, release, path],
    queryFn: ({ signal }) =>
      project === undefined
        ? call("GET /local/spec", { query: { path }, signal })
        : call("GET /projects/{project}/file", { project, query: { path, release }, signal }),
  };
}

export function sourceOf(folder: Folder, spec: string, unsaved: Record<string, string>): Source {
  return { ...folder, spec, files: Object.keys(unsaved).length > 0 ? unsaved : undefined };
}
