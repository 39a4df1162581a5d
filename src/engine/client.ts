import type { LoadState } from '../api/info';
import type { Cancellation, ParamsOf, ResultOf } from '../api/protocol';
import type { EngineRequests } from '../api/requests';
import { Engine, NEVER_CANCELLED } from './engine';
import { createHandlers } from './handlers';

export interface EngineClient {
  sendRequest<Method extends keyof EngineRequests>(
    method: Method,
    params: ParamsOf<EngineRequests, Method>,
    cancellation?: Cancellation,
  ): Promise<ResultOf<EngineRequests, Method>>;
}

/** A new engine on the calling thread, reachable only through the requests of api/requests.ts. */
export function createEngineClient(onLoadState: (state: LoadState) => void = () => {}): EngineClient {
  const handlers = createHandlers(new Engine(onLoadState));
  return {
    sendRequest: async (method, params, cancellation = NEVER_CANCELLED) => handlers[method](params, cancellation),
  };
}
