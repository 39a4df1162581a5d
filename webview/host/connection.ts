import { BrowserMessageReader, BrowserMessageWriter, createMessageConnection } from 'vscode-jsonrpc/browser';
import type { EditorRequests, ViewNotifications } from '../../src/api/protocol';
import type { EngineQueries } from '../../src/api/requests';
import { RpcConnection } from '../../src/api/rpc';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

export const webviewApi = acquireVsCodeApi();

// The library reads and writes a port, so a MessageChannel adapts it to the webview messaging API.
const { port1: editorEnd, port2: viewEnd } = new MessageChannel();
window.addEventListener('message', ({ data }) => editorEnd.postMessage(data));
editorEnd.onmessage = ({ data }): void => webviewApi.postMessage(data);

const connection = createMessageConnection(new BrowserMessageReader(viewEnd), new BrowserMessageWriter(viewEnd));
connection.listen();

/** The editor, and through it the engine. */
export const host = new RpcConnection<EngineQueries & EditorRequests, ViewNotifications, never>(connection);
