import { MessageChannel, Worker } from 'node:worker_threads';
import { createMessageConnection, PortMessageReader, PortMessageWriter } from 'vscode-jsonrpc/node';
import type { EngineNotifications } from '../api/protocol';
import type { EngineRequests } from '../api/requests';
import { RpcConnection } from '../api/rpc';

export type EngineConnection = RpcConnection<EngineRequests, EngineNotifications, never>;

export interface EngineThread {
  readonly peer: EngineConnection;
  /** Terminates the thread, which frees its trace and rejects pending requests. */
  stop(): Promise<void>;
}

/** `onCrash` is called at most once, and never after `stop`. */
export function startEngine(scriptPath: string, onCrash: (cause: Error) => void): EngineThread {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(scriptPath, { workerData: { port: port2 }, transferList: [port2] });
  const connection = createMessageConnection(new PortMessageReader(port1), new PortMessageWriter(port1));
  let stopped = false;

  const stop = async (): Promise<void> => {
    stopped = true;
    connection.dispose();
    port1.close();
    await worker.terminate();
  };
  const handleCrash = (cause: Error): void => {
    if (stopped) return;
    void stop();
    onCrash(cause);
  };
  worker.on('error', handleCrash);
  worker.on('exit', (code) => handleCrash(new Error(`The engine thread exited with code ${code}.`)));
  connection.listen();
  return { peer: new RpcConnection(connection), stop };
}
