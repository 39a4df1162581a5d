import { effect, signal } from '@preact/signals';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { EditorRequests, ParamsOf, ResultOf } from '../../src/api/protocol';
import type { EngineQueries } from '../../src/api/requests';
import { info, traceVersion } from '../state/session';
import { host } from './connection';
import { getErrorMessage, Query } from './query';

type Method = keyof EngineQueries;
type Requests = EngineQueries & EditorRequests;
type EngineQuery<M extends Method> = Query<ParamsOf<Requests, M>, ResultOf<Requests, M>>;

/** Why the user's last action failed, until it is dismissed. */
export const lastRequestError = signal<string>();

function createEngineQuery<M extends Method>(method: M): EngineQuery<M> {
  return new Query((params, cancellation) => host.sendRequest(method, params, cancellation));
}

/** Resends the request whenever a signal read by `params` changes, for the lifetime of the webview. */
export function createReactiveQuery<M extends Method>(
  method: M,
  params: () => ParamsOf<Requests, M> | undefined,
): EngineQuery<M> {
  const query = createEngineQuery(method);
  effect(() => query.setParams(info.value && params(), traceVersion.value));
  return query;
}

/** Resends the request whenever `params` changes, until the component unmounts. */
export function useQuery<M extends Method>(method: M, params: ParamsOf<Requests, M> | undefined): EngineQuery<M> {
  const query = useMemo(() => createEngineQuery(method), [method]);
  const current = traceVersion.value;
  useLayoutEffect(() => query.setParams(params, current));
  useLayoutEffect(() => () => query.reset(), [query]);
  return query;
}

/** Sends one request for a user action. Returns undefined if it failed or the trace was reloaded meanwhile. */
export async function sendUserRequest<M extends keyof Requests>(
  method: M,
  params: ParamsOf<Requests, M>,
): Promise<ResultOf<Requests, M> | undefined> {
  const { load } = traceVersion.peek();
  try {
    const result = await host.sendRequest(method, params);
    return load === traceVersion.peek().load ? result : undefined;
  } catch (error) {
    if (load === traceVersion.peek().load) lastRequestError.value = getErrorMessage(error);
    return undefined;
  }
}
