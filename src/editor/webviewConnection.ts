import type { Disposable, Webview } from 'vscode';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  Message,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import type { ViewNotifications } from '../api/protocol';
import { RpcConnection } from '../api/rpc';
import { packArrays } from './packArrays';

export type ViewConnection = RpcConnection<never, never, ViewNotifications>;

class PushMessageReader extends AbstractMessageReader {
  push: DataCallback = () => {};

  listen(callback: DataCallback): Disposable {
    this.push = callback;
    return this;
  }
}

class WebviewWriter extends AbstractMessageWriter {
  private isOpen = true;

  constructor(private readonly webview: Webview) {
    super();
  }

  async write(message: Message): Promise<void> {
    if (this.isOpen) await this.webview.postMessage(packArrays(message));
  }

  end(): void {
    this.isOpen = false;
  }
}

/**
 * Calls `onConnection` for each page that the webview loads: moving a tab to another window reloads it. A new page
 * numbers its requests from the start, so it gets a new connection, and no response meant for the previous page.
 */
export function acceptWebviewConnections(webview: Webview, onConnection: (peer: ViewConnection) => void): Disposable {
  const reader = new PushMessageReader();
  let connection: MessageConnection | undefined;
  const closeConnection = (): void => {
    connection?.end();
    connection?.dispose();
  };
  const listener = webview.onDidReceiveMessage((message: Message) => {
    if (Message.isRequest(message) && message.method === 'attach') {
      closeConnection();
      connection = createMessageConnection(reader, new WebviewWriter(webview));
      onConnection(new RpcConnection(connection));
      connection.listen();
    }
    reader.push(message);
  });
  return {
    dispose(): void {
      listener.dispose();
      closeConnection();
    },
  };
}
