/** The worker thread that owns one open trace. It talks over the port in `workerData.port`. */
import { workerData } from 'node:worker_threads';
import {
  createMessageConnection,
  ErrorCodes,
  PortMessageReader,
  PortMessageWriter,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { RequestError } from '../api/errors';
import type { EngineNotifications } from '../api/protocol';
import { RpcConnection } from '../api/rpc';
import { Engine } from './engine';
import { createHandlers } from './handlers';

const connection = createMessageConnection(
  new PortMessageReader(workerData.port),
  new PortMessageWriter(workerData.port),
);
const peer = new RpcConnection<unknown, unknown, EngineNotifications>(connection);
const handlers = createHandlers(new Engine((state) => void peer.sendNotification('loadState', state)));
// The code of a RequestError crosses the port as the response's `data`.
peer.onRequests(handlers, (error) =>
  error instanceof RequestError ? new ResponseError(ErrorCodes.InvalidParams, error.message, error.code) : error,
);
connection.listen();
