import type { User } from "@alidade/web/contract";
import { MutationCache, QueryClient, useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { createContext, use } from "react";

import { ApiError, call, type Endpoint, type Reply, type Request } from "./client.js";

const RETRIES = 2;

function isTransient(error: Error): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

export function createQueries(): QueryClient {
  const queries: QueryClient = new QueryClient({
    defaultOptions: {
      // A server on this machine answers when the browser is offline.
      queries: {
        networkMode: "always",
        staleTime: 2000,
        retry: (count, error) => count < RETRIES && isTransient(error),
      },
      mutations: { networkMode: "always" },
    },
    // Any change may show anywhere, and reading again what is in view costs little.
    mutationCache: new MutationCache({ onSuccess: () => void queries.invalidateQueries() }),
  });
  return queries;
}

type Options<E extends Endpoint> = UseQueryOptions<Reply<E>>;

/** The request comes first in the key, so that all that was read of one run can be found by `[{ run }]`. */
export function queryOf<E extends Endpoint>(endpoint: E, request: Request<E>): Options<E> {
  return { queryKey: [request, endpoint], queryFn: ({ signal }) => call(endpoint, { ...request, signal }) };
}

export function useApi<E extends Endpoint>(
  endpoint: E,
  request: Request<E>,
  options?: Partial<Options<E>>,
): UseQueryResult<Reply<E>> {
  return useQuery({ ...queryOf(endpoint, request), ...options });
}

export const UserContext = createContext<User>({ name: "", role: "viewer", createdAt: 0 });

export function useUser(): User {
  return use(UserContext);
}
